#!/bin/sh
# Each problem as a pipeline: awk puts a key of fixed width before each row, so that sort compares
# plain bytes, which is its fastest mode.
# Usage: sh with_awk.sh AWK fame|virtue|trampoline < input
export LC_ALL=C
awk=$1
read -r _ first second

case $2 in
fame)
    "$awk" -v good="$first" '
        { total += $2 >= good ? 50 : $2 >= 60 ? 20 : 0; printf "%03d %s\n", 100 - $2, $1 }
        END { printf "- %d\n", total }' |
        sort -S 50% |
        "$awk" -v places="$second" '
            NR == 1 { print $2; next }
            NR == 2 || $1 != previous { rank = NR - 1; previous = $1 }
            rank > places { exit }
            { print rank, $2, 100 - $1 }'
    ;;
virtue)
    "$awk" -v low="$first" -v high="$second" '
        $2 >= low && $3 >= low {
            class = $2 >= high ? ($3 >= high ? 1 : 2) : ($2 >= $3 ? 3 : 4)
            printf "%d%03d%03d%s\n", class, 200 - $2 - $3, 100 - $2, $0
            admitted++
        }
        END { printf "0000000%d\n", admitted }' |
        sort -S 50% | cut -c 8-
    ;;
trampoline)
    "$awk" '
        {
            sum = lowest = highest = $3 + 0
            for (i = 4; i <= 8; i++) {
                mark = $i + 0
                sum += mark
                if (mark < lowest) lowest = mark
                if (mark > highest) highest = mark
            }
            printf "%03d %09d %s\n", 100 - 10 * $2 - sum + lowest + highest, NR, $1
        }' |
        sort -S 50% |
        "$awk" 'NR > 3 && $1 != previous { exit } { previous = $1; print $3, 100 - $1 }'
    ;;
*) exit 2 ;;
esac
