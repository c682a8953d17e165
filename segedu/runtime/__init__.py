"""What every algorithm needs to run: checks, a backend, threads, exact arithmetic, random numbers."""
