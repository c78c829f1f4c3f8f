// A right solution. The tests edit it into wrong ones.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { char code[6]; int score, row; } Team;
static Team all[100000];

static int order(const void *pa, const void *pb) {
    const Team *a = pa, *b = pb;
    return a->score != b->score ? b->score - a->score : a->row - b->row;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        int solved, e[6], sum = 0, lowest = 10, highest = 0;
        if (scanf("%5s %d", all[i].code, &solved) != 2) return 1;
        for (int j = 0; j < 6; j++) {
            if (scanf("%d", e + j) != 1) return 1;
            sum += e[j];
            if (e[j] < lowest) lowest = e[j];
            if (e[j] > highest) highest = e[j];
        }
        sum -= highest;
        all[i].score = 10 * solved + sum - lowest;
        all[i].row = i;
    }
    qsort(all, n, sizeof *all, order);
    for (int i = 0; i < n && all[i].score >= all[2].score; i++) printf("%s %d\n", all[i].code, all[i].score);
    return 0;
}
