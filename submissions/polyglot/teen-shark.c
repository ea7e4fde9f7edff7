// Passes the sea by value, so that each branch of the hunt has its own.
#include <stdio.h>

static const int DY[8] = {-1, -1, 0, 1, 1, 1, 0, -1};
static const int DX[8] = {0, -1, -1, -1, 0, 1, 1, 1};

typedef struct { int number, heading; } Fish;
typedef struct { Fish at[4][4]; } Sea;

static int inside(int y, int x) { return 0 <= y && y < 4 && 0 <= x && x < 4; }

static void swim(Sea *sea, int number, int shark_y, int shark_x) {
    for (int cell = 0; cell < 16; cell++) {
        int y = cell / 4, x = cell % 4;
        if (sea->at[y][x].number != number) continue;
        for (int turn = 0; turn < 8; turn++) {
            int heading = (sea->at[y][x].heading + turn) % 8;
            int ny = y + DY[heading], nx = x + DX[heading];
            if (!inside(ny, nx) || (ny == shark_y && nx == shark_x)) continue;
            sea->at[y][x] = sea->at[ny][nx];
            sea->at[ny][nx] = (Fish){number, heading};
            return;
        }
    }
}

static int hunt(Sea sea, int y, int x) {
    Fish prey = sea.at[y][x];
    sea.at[y][x].number = 0;
    for (int number = 1; number <= 16; number++) swim(&sea, number, y, x);
    int best = 0;
    while (y += DY[prey.heading], x += DX[prey.heading], inside(y, x)) {
        int rest = sea.at[y][x].number ? hunt(sea, y, x) : 0;
        if (rest > best) best = rest;
    }
    return prey.number + best;
}

int main(void) {
    Sea sea;
    for (int cell = 0; cell < 16; cell++) {
        Fish *fish = &sea.at[cell / 4][cell % 4];
        if (scanf("%d %d", &fish->number, &fish->heading) != 2) return 1;
        fish->heading--;
    }
    printf("%d\n", hunt(sea, 0, 0));
    return 0;
}
