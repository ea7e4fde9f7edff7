// Reads each number below 4^cameras as one quarter turn per camera.
#include <algorithm>
#include <array>
#include <bitset>
#include <iostream>
#include <vector>

using Cells = std::bitset<64>;

constexpr int DY[4] = {-1, 0, 1, 0};
constexpr int DX[4] = {0, 1, 0, -1};
constexpr int LENSES[6] = {0, 0b0001, 0b0101, 0b0011, 0b0111, 0b1111};

int rows, columns, office[8][8];

Cells view(int y, int x, int facing) {
    Cells seen;
    for (int lens = 0; lens < 4; lens++) {
        if (!(LENSES[office[y][x]] >> lens & 1)) continue;
        int dy = DY[(facing + lens) % 4], dx = DX[(facing + lens) % 4];
        for (int r = y, c = x; 0 <= r && r < rows && 0 <= c && c < columns && office[r][c] != 6; r += dy, c += dx)
            seen.set(r * 8 + c);
    }
    return seen;
}

int main() {
    std::cin >> rows >> columns;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) std::cin >> office[y][x];

    Cells floor;
    std::vector<std::array<Cells, 4>> cameras;
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            if (office[y][x] == 0) floor.set(y * 8 + x);
            else if (office[y][x] != 6) cameras.push_back({view(y, x, 0), view(y, x, 1), view(y, x, 2), view(y, x, 3)});
        }
    }

    size_t best = floor.count();
    for (int turns = 0; turns < 1 << 2 * cameras.size(); turns++) {
        Cells unseen = floor;
        for (size_t i = 0; i < cameras.size(); i++) unseen &= ~cameras[i][turns >> 2 * i & 3];
        best = std::min(best, unseen.count());
    }
    std::cout << best << '\n';
}
