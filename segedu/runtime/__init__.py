"""What every algorithm needs in order to run: checks, a backend, threads, exact arithmetic, random numbers."""
