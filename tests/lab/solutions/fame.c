// A right solution. The tests edit it into wrong ones.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct { char account[16]; int score; } Student;
static Student all[10000];

static int order(const void *pa, const void *pb) {
    const Student *a = pa, *b = pb;
    return a->score != b->score ? b->score - a->score : strcmp(a->account, b->account);
}

int main(void) {
    int n, g, k;
    int total = 0;
    if (scanf("%d %d %d", &n, &g, &k) != 3) return 1;
    for (int i = 0; i < n; i++) {
        int score;
        if (scanf("%15s %d", all[i].account, &score) != 2) return 1;
        all[i].score = score;
        total += score >= g ? 50 : score >= 60 ? 20 : 0;
    }
    qsort(all, n, sizeof *all, order);
    printf("%d\n", total);
    for (int i = 0, rank = 1; i < n; i++) {
        if (i && all[i].score != all[i - 1].score) rank = i + 1;
        if (rank > k) break;
        printf("%d %s %d\n", rank, all[i].account, all[i].score);
    }
    return 0;
}
