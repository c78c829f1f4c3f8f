// A right solution. The tests edit it into wrong ones.
#include <stdio.h>
#include <stdlib.h>

typedef struct { int tier, id, virtue, talent; } Candidate;
static Candidate all[100000];

static int order(const void *pa, const void *pb) {
    const Candidate *a = pa, *b = pb;
    int lead = b->virtue + b->talent - a->virtue - a->talent;
    if (a->tier != b->tier) return a->tier - b->tier;
    if (lead) return lead;
    if (a->virtue != b->virtue) return b->virtue - a->virtue;
    return a->id - b->id;
}

int main(void) {
    int n, low, high;
    int count = 0;
    if (scanf("%d %d %d", &n, &low, &high) != 3) return 1;
    for (int i = 0, id, v, t; i < n; i++) {
        if (scanf("%d %d %d", &id, &v, &t) != 3) return 1;
        int tier = v >= high ? (t >= high ? 1 : 2) : (v >= t ? 3 : 4);
        if (v >= low && t >= low) all[count++] = (Candidate){tier, id, v, t};
    }
    qsort(all, count, sizeof *all, order);
    printf("%d\n", count);
    for (int i = 0; i < count; i++) printf("%08d %d %d\n", all[i].id, all[i].virtue, all[i].talent);
    return 0;
}
