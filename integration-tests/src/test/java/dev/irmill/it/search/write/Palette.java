package dev.irmill.it.search.write;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.io.IrReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The target of one program, and the few types that it computes with, so that its values meet one another. */
final class Palette {
    /** No value has more bytes. */
    static final int LARGEST = 128;

    private static final int PRIVATE_MEMORY = 5;

    final Dice dice;
    final boolean isKernel;
    final Types types;
    final DataLayout layout;
    final Literals literals;
    final int stackSpace;

    /** That of the pointers which functions take. */
    final Type pointer;

    private final List<Type> scalars = new ArrayList<>();
    private final List<Type> all = new ArrayList<>();

    Palette(Dice dice, boolean isKernel) {
        this.dice = dice;
        this.isKernel = isKernel;
        IrModule module = IrReader.parse(header());
        types = module.types();
        layout = module.layout();
        literals = new Literals(dice);
        stackSpace = isKernel ? PRIVATE_MEMORY : 0;
        pointer = types.pointer(dice.number(0, stackSpace));
        scalars.add(types.i32());
        Stream.generate(this::newInteger).limit(dice.between(1, 3)).forEach(scalars::add);
        Stream.generate(this::newFloat).limit(dice.number(0, 0, 1, 2)).forEach(scalars::add);
        all.addAll(scalars);
        int length = newLength();
        for (int i = dice.number(0, 1, 2, 4); i > 0; i--) {
            addIfSmall(types.vector(dice.pick(scalars), dice.oneIn(4) ? newLength() : length));
        }
        for (int i = dice.number(0, 0, 1, 2); i > 0; i--) {
            addIfSmall(newAggregate());
        }
    }

    String header() {
        return "target triple = \"" + (isKernel ? "amdgcn-amd-amdhsa" : "x86_64-pc-linux-gnu") + "\"\n";
    }

    private void addIfSmall(Type type) {
        if (isSmall(type)) {
            all.add(type);
        }
    }

    private boolean isSmall(Type type) {
        boolean laneless = type.isVector() && type.scalar().isFloat() && type.scalarBits() > Double.SIZE;
        return !laneless && layout.allocSize(type) <= LARGEST;
    }

    Type newInteger() {
        return types.integer(
                dice.oneIn(3)
                        ? dice.number(1, 2, 3, 7, 13, 24, 31, 33, 48, 63, 65, 96, 128, 128, 129, 256)
                        : dice.number(8, 16, 32, 64, 64));
    }

    Type newFloat() {
        if (dice.oneIn(4)) {
            return types.floating(isKernel ? FloatFormat.HALF : dice.pick(rareFormats()));
        }
        return dice.oneIn(2) ? types.f32() : types.f64();
    }

    private static List<FloatFormat> rareFormats() {
        return List.of(FloatFormat.HALF, FloatFormat.BFLOAT, FloatFormat.X86_FP80, FloatFormat.FP128);
    }

    int newLength() {
        return isKernel ? dice.number(2, 2, 3, 4, 8) : dice.number(1, 2, 2, 3, 4, 4, 4, 5, 7, 8, 8, 12, 16, 16, 32, 64);
    }

    private Type newAggregate() {
        if (dice.oneIn(4)) {
            return types.array(dice.pick(all), dice.between(1, 4));
        }
        List<Type> fields = IntStream.range(0, dice.between(1, 4))
                .mapToObj(index -> dice.oneIn(4) ? types.i8() : dice.pick(all))
                .toList();
        return types.struct(fields, dice.oneIn(5));
    }

    Type any() {
        return dice.pick(all);
    }

    /** A scalar or a vector. */
    Type number() {
        return dice.pick(all.stream().filter(type -> !type.isAggregate()).toList());
    }

    Type scalar() {
        return dice.pick(scalars);
    }

    Type integer() {
        return dice.pick(scalars.stream().filter(Type::isInt).toList());
    }

    /** A scalar that arrays are made of. */
    Type element() {
        Type type = scalar();
        int bits = type.scalarBits();
        return Integer.bitCount(bits) == 1 && bits >= Byte.SIZE && bits <= Long.SIZE
                ? type
                : types.integer(dice.number(8, 16, 32, 64));
    }

    /** Another type with as many lanes. */
    Type like(Type type) {
        Type lane = dice.oneIn(4) ? types.integer(dice.number(1, 8, 16, 32, 64)) : scalar();
        boolean fits = !type.isVector() || isSmall(type.withScalar(lane));
        return type.withScalar(fits ? lane : types.i8());
    }

    int sizeOf(Type type) {
        return (int) layout.storeSize(type);
    }

    /** Whether any bytes are a value of this type, and each value fills all its bytes. */
    boolean isDense(Type type) {
        boolean extended = type.scalar() == types.floating(FloatFormat.X86_FP80);
        return !type.isAggregate() && !extended && type.scalarBits() % Byte.SIZE == 0;
    }
}
