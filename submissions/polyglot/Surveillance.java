import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

/** Walks through the cells in reading order, with the unseen floor as the bits of a long. */
public class Surveillance {
    static final int[] DY = {-1, 0, 1, 0};
    static final int[] DX = {0, 1, 0, -1};
    static final int[][] LENSES = {{}, {0}, {0, 2}, {0, 1}, {0, 1, 2}, {0, 1, 2, 3}};

    static int rows, columns;
    static int[] office;
    static long[][] views;

    static long line(int cell, int direction) {
        long seen = 0;
        int y = cell / columns, x = cell % columns;
        while (0 <= y && y < rows && 0 <= x && x < columns && office[y * columns + x] != 6) {
            seen |= 1L << (y * columns + x);
            y += DY[direction];
            x += DX[direction];
        }
        return seen;
    }

    static int search(int cell, long unseen) {
        while (cell < office.length && views[cell] == null) cell++;
        if (cell == office.length) return Long.bitCount(unseen);
        int best = Integer.MAX_VALUE;
        for (long view : views[cell]) best = Math.min(best, search(cell + 1, unseen & ~view));
        return best;
    }

    static int read(StreamTokenizer in) throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new InputStreamReader(System.in));
        rows = read(in);
        columns = read(in);
        office = new int[rows * columns];
        for (int cell = 0; cell < office.length; cell++) office[cell] = read(in);

        long floor = 0;
        views = new long[office.length][];
        for (int cell = 0; cell < office.length; cell++) {
            if (office[cell] == 0) {
                floor |= 1L << cell;
            } else if (office[cell] != 6) {
                views[cell] = new long[4];
                for (int facing = 0; facing < 4; facing++)
                    for (int lens : LENSES[office[cell]]) views[cell][facing] |= line(cell, (facing + lens) % 4);
            }
        }
        System.out.println(search(0, floor));
    }
}
