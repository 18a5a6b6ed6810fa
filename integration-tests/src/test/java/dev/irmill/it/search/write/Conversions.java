package dev.irmill.it.search.write;

import dev.irmill.ir.Type;

/** Makes a value of any type from one of any other. */
final class Conversions {
    private final Scope scope;

    Conversions(Scope scope) {
        this.scope = scope;
    }

    Operand convert(Operand value, Type type) {
        Type from = value.type();
        Code code = scope.code;
        if (from == type) {
            return value;
        }
        if (from.isAggregate()) {
            int field = scope.dice.below((int) from.elementCount());
            return convert(code.value(from.elementAt(field), "extractvalue " + value + ", " + field), type);
        }
        if (type.isAggregate()) {
            int field = scope.dice.below((int) type.elementCount());
            Operand part = convert(value, type.elementAt(field));
            return code.value(type, "insertvalue " + scope.literal(type) + ", " + part + ", " + field);
        }
        if (scope.dice.oneIn(2) && canPun(from, type)) {
            return code.cast("bitcast", withFirmBits(value), type);
        }
        if (from.isVector() == type.isVector() && from.elementCount() == type.elementCount()) {
            return convertLanes(value, type);
        }
        return convertLanes(reshape(value, type), type);
    }

    private boolean canPun(Type from, Type to) {
        boolean anyBitsDo = !to.scalar().isFloat() || scope.palette.isDense(to);
        return anyBitsDo && scope.palette.layout.sizeInBits(from) == scope.palette.layout.sizeInBits(to);
    }

    /** Which NaN an operation gives is open, so a firm value loses its NaNs before its bits are looked at. */
    Operand withFirmBits(Operand value) {
        if (scope.isLoose() || !value.type().scalar().isFloat()) {
            return value;
        }
        return scope.code.select(scope.code.compare("uno", value, value), Literals.zero(value.type()), value);
    }

    /** Gives a value as many lanes as a type has. */
    private Operand reshape(Operand value, Type type) {
        Code code = scope.code;
        Dice dice = scope.dice;
        Type from = value.type();
        if (!from.isVector()) {
            Operand lane = convertLanes(value, type.scalar());
            int index = dice.below((int) type.elementCount());
            return dice.oneIn(2)
                    ? code.splat(lane, type)
                    : code.value(type, "insertelement " + scope.literal(type) + ", " + lane + ", i32 " + index);
        }
        int length = (int) from.elementCount();
        if (type.isVector()) {
            return CompoundExpressions.shuffle(scope, value, scope.literal(from), (int) type.elementCount());
        }
        if (from.scalar().isInt() && dice.oneIn(4) && from.scalarBits() * length <= 2 * Long.SIZE) {
            return code.cast("bitcast", value, scope.types.integer(from.scalarBits() * length));
        }
        if (dice.oneIn(3)) {
            return reduce(value);
        }
        if (dice.oneIn(4)) {
            Operand lane = code.binary("urem", scope.firm(scope.types.i32(), 0), length);
            return code.value(from.scalar(), "extractelement " + value + ", " + lane);
        }
        return code.extract(value, dice.below(length));
    }

    private Operand reduce(Operand vector) {
        Type lane = vector.type().scalar();
        String name = scope.dice.word(
                lane.isInt() ? "add add mul and or xor smax smin umax umin" : "fadd fmul fmaximum fminimum");
        return name.equals("fadd") || name.equals("fmul")
                ? scope.code.call(lane, "llvm.vector.reduce." + name, scope.literal(lane), vector)
                : scope.code.call(lane, "llvm.vector.reduce." + name, vector);
    }

    private Operand convertLanes(Operand value, Type type) {
        Code code = scope.code;
        Type from = value.type();
        boolean toFloat = type.scalar().isFloat();
        if (from == type) {
            return value;
        }
        if (!from.scalar().isFloat()) {
            String sign = scope.dice.word("s z");
            return toFloat
                    ? code.cast(sign.equals("s") ? "sitofp" : "uitofp", value, type)
                    : code.resize(sign + "ext", value, type);
        }
        if (!toFloat) {
            return truncate(value, type);
        }
        if (from.scalarBits() == type.scalarBits()) {
            return convertLanes(convertLanes(value, type.withScalar(scope.types.f32())), type);
        }
        return code.cast(from.scalarBits() < type.scalarBits() ? "fpext" : "fptrunc", value, type);
    }

    private Operand truncate(Operand value, Type type) {
        Code code = scope.code;
        String operation = scope.dice.word("fptosi fptoui");
        if (scope.isLoose()) {
            return code.cast(operation, value, type);
        }
        if (type.scalarBits() < Byte.SIZE || scope.dice.oneIn(2)) {
            return code.call(type, "llvm." + operation + ".sat", value);
        }
        Operand magnitude = code.call(value.type(), "llvm.fabs", value);
        Operand fits = code.compare("olt", magnitude, Literals.real(value.type(), Byte.MAX_VALUE));
        Operand converted = code.cast(operation, operation.equals("fptoui") ? magnitude : value, type);
        return code.select(fits, converted, scope.literal(type));
    }
}
