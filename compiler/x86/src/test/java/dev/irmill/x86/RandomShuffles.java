package dev.irmill.x86;

import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes templates of shuffles for an {@link OperationTable}: the regular kinds that have instructions, and arbitrary ones. */
final class RandomShuffles {
    private static final List<String> LANES = List.of("i8", "i16", "i32", "i64", "f32", "f64");

    private RandomShuffles() {}

    static String templates(int seed, int count) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            String lane = LANES.get(random.nextInt(LANES.size()));
            int bytes = Integer.parseInt(lane.substring(1)) / Byte.SIZE;
            int length = Math.max(2, (8 << random.nextInt(5)) / bytes);
            int resultLength = random.nextBoolean() ? length : Math.max(2, (8 << random.nextInt(5)) / bytes);
            int available = random.nextInt(3) == 0 ? length : 2 * length;
            IntUnaryOperator pick = pick(random, length, Math.max(1, 16 / bytes));
            String mask = IntStream.range(0, resultLength)
                    .mapToObj(at -> Integer.toString(Math.floorMod(pick.applyAsInt(at), available)))
                    .collect(Collectors.joining(","));
            String second = random.nextInt(6) == 0 ? "zeroinitializer" : "%b";
            text.append("== T: v%d%s; R: v%d%s\n".formatted(length, lane, resultLength, lane));
            text.append("%%r = shufflevector T %%a, T %s, LANES(%s)\n".formatted(second, mask));
        }
        return text.toString();
    }

    /** {@code part} lanes take 16 bytes. */
    private static IntUnaryOperator pick(Random random, int length, int part) {
        int[] any = random.ints(256, 0, 2 * length).toArray();
        int start = random.nextInt(part);
        int group = 1 << random.nextInt(5);
        int stride = 2 + random.nextInt(3);
        int half = random.nextInt(2) * part / 2;
        return switch (random.nextInt(11)) {
            case 0 -> at -> any[0];
            case 1 -> at -> at + any[at / group] % 2 * length;
            case 2 -> at -> at / part * part + half + at % part / 2 + at % 2 * length;
            case 3 -> at -> at / 2 + at % 2 * length + any[0] % 2 * length / 2;
            case 4 -> at -> stride * at + start % stride;
            case 5 -> at -> at + any[0];
            case 6 -> at -> at / part * part + (at + start) % part + (at % part + start) / part * length;
            case 7 -> at -> at / part * part + any[at % part] % part + any[part + at % part] % 2 * length;
            case 8 -> at -> any[at / group] * group + at % group;
            case 9 -> at -> at ^ any[0];
            default -> at -> any[at];
        };
    }
}
