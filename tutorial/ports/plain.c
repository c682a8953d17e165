/* Felzenszwalb and Huttenlocher's main pass, as one might write it from the paper: 4 neighbors, doubles,
   an unstable sort and no blur. It is no port of segedu, so it is for `audit` and not for `verify`.

       plain IMAGE.ppm K > labels.txt */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int p, q; double weight; } Edge;

static int by_weight(const void *a, const void *b) {
    double x = ((const Edge *)a)->weight, y = ((const Edge *)b)->weight;
    return (x > y) - (x < y);
}

static Edge edge(const unsigned char *rgb, int p, int q) {
    double sum = 0;
    for (int c = 0; c < 3; c++) sum += pow(rgb[3 * p + c] - rgb[3 * q + c], 2);
    return (Edge){p, q, sqrt(sum)};
}

static int find(int *parent, int p) {
    while (parent[p] != p) p = parent[p] = parent[parent[p]];
    return p;
}

int main(int argc, char **argv) {
    int width, height, n_edges = 0;
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file || fscanf(file, "P6 %d %d 255%*c", &width, &height) != 2) return 1;
    int n = width * height, *parent = malloc(n * sizeof *parent), *size = malloc(n * sizeof *size);
    double k = atof(argv[2]), *limit = malloc(n * sizeof *limit);
    unsigned char *rgb = malloc(3 * n);
    Edge *edges = malloc(2 * n * sizeof *edges);
    if (fread(rgb, 3, n, file) != (size_t)n) return 1;

    for (int p = 0; p < n; p++) {
        parent[p] = p, size[p] = 1, limit[p] = k;
        if (p % width + 1 < width) edges[n_edges++] = edge(rgb, p, p + 1);
        if (p + width < n) edges[n_edges++] = edge(rgb, p, p + width);
    }
    qsort(edges, n_edges, sizeof *edges, by_weight);
    for (Edge *e = edges; e < edges + n_edges; e++) {
        int a = find(parent, e->p), b = find(parent, e->q);
        if (a != b && e->weight <= fmin(limit[a], limit[b])) {
            parent[b] = a, size[a] += size[b];
            limit[a] = e->weight + k / size[a];
        }
    }
    for (int p = 0; p < n; p++) printf("%d%c", find(parent, p), p % width + 1 < width ? ' ' : '\n');
    return 0;
}
