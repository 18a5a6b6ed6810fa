package dev.irmill.opt.check;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes functions that pass partly poison data through stack slots: stores, loads, copies and fills of any type at
 * any offset, and moves between lanes. All that is loaded is stored to a global, where the checker sees each byte.
 */
final class RandomSlotModule {
    /** A scalar, or a vector if it has lanes. */
    private record Shape(String scalar, int scalarBytes, int lanes) {
        int size() {
            return scalarBytes * Math.max(1, lanes);
        }

        @Override
        public String toString() {
            return lanes == 0 ? scalar : "<" + lanes + " x " + scalar + ">";
        }
    }

    private static final List<Shape> SHAPES = List.of(
            new Shape("i8", 1, 0),
            new Shape("i16", 2, 0),
            new Shape("i32", 4, 0),
            new Shape("i64", 8, 0),
            new Shape("float", 4, 0),
            new Shape("double", 8, 0),
            new Shape("i8", 1, 4),
            new Shape("i16", 2, 4),
            new Shape("i32", 4, 2),
            new Shape("i32", 4, 3),
            new Shape("float", 4, 4),
            new Shape("i64", 8, 2));
    private static final List<String> PLACES = List.of("%a", "%a", "%a", "%b", "%b", "@outside");
    private static final int FUNCTIONS = 20;
    private static final int BYTES = 16;
    private static final int MOST_STEPS = 10;

    private final SplittableRandom random;
    private final List<String> lines = new ArrayList<>();
    private int names;

    RandomSlotModule(long seed) {
        random = new SplittableRandom(seed);
    }

    String text() {
        lines.add("target datalayout = \"" + (random.nextInt(4) == 0 ? "E" : "e") + "\"");
        lines.add("@outside = global <16 x i8> " + constant(new Shape("i8", 1, BYTES)));
        lines.add("@fixed = constant <16 x i8> " + constant(new Shape("i8", 1, BYTES)));
        lines.add("@seen = global [" + MOST_STEPS * BYTES + " x i8] zeroinitializer");
        for (int function = 0; function < FUNCTIONS; function++) {
            lines.add("define void @f" + function + "(i1 %skip) {");
            lines.add("%a = alloca [16 x i8], align 16");
            lines.add("%b = alloca [16 x i8], align 16");
            int steps = random.nextInt(3, MOST_STEPS);
            for (int step = 0; step < steps; step++) {
                maybeSkipped(step);
            }
            lines.add("ret void\n}");
        }
        return String.join("\n", lines);
    }

    private void maybeSkipped(int step) {
        if (random.nextInt(6) != 0) {
            step(step);
            return;
        }
        lines.add("br i1 %%skip, label %%after%d, label %%step%d\nstep%d:".formatted(step, step, step));
        step(step);
        lines.add("br label %%after%d\nafter%d:".formatted(step, step));
    }

    private void step(int step) {
        Shape shape = pick(SHAPES);
        int size = shape.size();
        switch (random.nextInt(8)) {
            case 0, 1 -> store(shape, withLanesMoved(shape, constant(shape)), place(pick(PLACES), size));
            case 2, 3 -> store(shape, withLanesMoved(shape, load(shape)), address("@seen", step * BYTES));
            case 4 -> store(shape, load(shape), place(pick(PLACES), size));
            case 5 -> {
                String filler = constant(SHAPES.get(0));
                lines.add("call void @llvm.memset.p0.i64(ptr %s, i8 %s, i64 %d, i1 false)"
                        .formatted(place(pick(PLACES), size), filler, size));
            }
            default -> {
                String from = place(random.nextInt(6) == 0 ? "@fixed" : pick(List.of("%a", "%b", "@outside")), size);
                String to = random.nextInt(3) == 0 ? address("@seen", step * BYTES) : place(pick(PLACES), size);
                lines.add("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)"
                        .formatted(to, from, size));
            }
        }
    }

    private String withLanesMoved(Shape shape, String start) {
        String value = start;
        while (shape.lanes() > 0 && random.nextBoolean()) {
            if (random.nextBoolean()) {
                value = define("insertelement %s %s, %s %s, i32 %d"
                        .formatted(shape, value, shape.scalar(), scalar(shape), random.nextInt(shape.lanes())));
            } else {
                List<String> mask = new ArrayList<>();
                for (int lane = 0; lane < shape.lanes(); lane++) {
                    mask.add("i32 " + random.nextInt(2 * shape.lanes()));
                }
                value = define("shufflevector %s %s, %s %s, <%d x i32> <%s>"
                        .formatted(shape, value, shape, constant(shape), shape.lanes(), String.join(", ", mask)));
            }
        }
        return value;
    }

    private String load(Shape shape) {
        return define("load " + shape + ", ptr " + place(pick(PLACES), shape.size()) + ", align 1");
    }

    private void store(Shape shape, String value, String pointer) {
        lines.add("store " + shape + " " + value + ", ptr " + pointer + ", align 1");
    }

    private String place(String object, int size) {
        int offset = random.nextInt(BYTES - size + 1);
        return address(object, random.nextInt(4) == 0 ? offset : offset & -Math.min(4, Integer.lowestOneBit(size)));
    }

    private String address(String object, int offset) {
        return define("getelementptr i8, ptr " + object + ", i64 " + offset);
    }

    private String constant(Shape shape) {
        if (shape.lanes() == 0) {
            return scalar(shape);
        }
        List<String> lanes = new ArrayList<>();
        for (int lane = 0; lane < shape.lanes(); lane++) {
            lanes.add(shape.scalar() + " " + scalar(shape));
        }
        return "<" + String.join(", ", lanes) + ">";
    }

    private String scalar(Shape shape) {
        int choice = random.nextInt(8);
        if (choice < 3) {
            return choice == 0 ? "undef" : "poison";
        }
        return random.nextInt(-100, 100) + (shape.scalar().startsWith("i") ? "" : ".0");
    }

    private String define(String expression) {
        String name = "%v" + names++;
        lines.add(name + " = " + expression);
        return name;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
