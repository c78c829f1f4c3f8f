"""Each problem as a practised Python programmer would write it, with the standard library alone.

Usage: python3 idiomatic.py fame|virtue|trampoline < input
"""

import heapq
import sys


def fame() -> None:
    _, good, places = map(int, sys.stdin.readline().split())
    students = [(-int(score), account) for account, score in map(str.split, sys.stdin)]
    print(sum(50 if -score >= good else 20 for score, _ in students if -score >= 60))
    cutoff, _ = heapq.nsmallest(places, students)[-1]
    hall = sorted(student for student in students if student[0] <= cutoff)
    ranks: dict[int, int] = {}
    for position, (score, account) in enumerate(hall, 1):
        sys.stdout.write(f"{ranks.setdefault(score, position)} {account} {-score}\n")


def virtue() -> None:
    _, low, high = map(int, sys.stdin.readline().split())
    admitted = []
    for line in sys.stdin:
        number, first, second = line.split()
        moral, talent = int(first), int(second)
        if moral >= low and talent >= low:
            if moral >= high:
                tier = 1 if talent >= high else 2
            else:
                tier = 3 if moral >= talent else 4
            admitted.append((tier, -moral - talent, -moral, number, talent))
    admitted.sort()
    print(len(admitted))
    sys.stdout.writelines(
        f"{number} {-moral} {talent}\n" for _, _, moral, number, talent in admitted
    )


def trampoline() -> None:
    sys.stdin.readline()
    teams = []
    for line in sys.stdin:
        code, solved, *fields = line.split()
        marks = sorted(map(int, fields))
        teams.append((code, 10 * int(solved) + sum(marks[1:5])))
    bronze = heapq.nlargest(3, (score for _, score in teams))[-1]
    medallists = [team for team in teams if team[1] >= bronze]
    for code, score in sorted(medallists, key=lambda team: -team[1]):
        print(code, score)


if __name__ == "__main__":
    {"fame": fame, "virtue": virtue, "trampoline": trampoline}[sys.argv[1]]()
