package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.it.search.write.Areas.Area;
import dev.irmill.it.search.write.Areas.Kind;
import dev.irmill.it.search.write.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Writes one function. Its body is a row of regions with structured statements in them, and a jump from anywhere to the
 * start of any region makes loops that are irreducible. Each backward jump spends fuel, so the function ends.
 */
final class FunctionWriter {
    private static final int DEEPEST = 2;

    private final Scope scope;
    private final Palette palette;
    private final Dice dice;
    private final Code code;
    private final Signature signature;
    private final List<Signature> callees;
    private final MemoryStatements memory;
    private final Calls calls;
    private final List<String> regions = new ArrayList<>();
    private final boolean computesJumps;
    private Variable fuel;
    private int region;
    private int loops;

    FunctionWriter(Palette palette, Signature signature, List<Signature> callees, List<Area> globals) {
        this.palette = palette;
        this.signature = signature;
        this.callees = callees;
        scope = new Scope(palette);
        dice = palette.dice;
        code = scope.code;
        memory = new MemoryStatements(scope);
        calls = new Calls(scope);
        computesJumps = !palette.isKernel && dice.oneIn(12);
        scope.areas.all.addAll(globals);
    }

    String write() {
        List<String> arguments = declareVariables();
        List<Area> own = declareAreas();
        Stream.generate(code::label).limit(dice.number(2, 2, 3, 4, 6)).forEach(regions::add);
        for (region = 0; region < regions.size() - 1; region++) {
            code.enter(regions.get(region));
            statements(0);
        }
        code.enter(regions.get(region));
        if (signature.wantsOwnMemory()) {
            scope.observeBytes(new Operand(palette.pointer, "%p"), Long.SIZE);
        }
        own.forEach(area -> scope.observeBytes(area.start(), area.bytes()));
        for (Variable variable : scope.variables) {
            if (variable.loose() || dice.oneIn(2)) {
                scope.observe(scope.read(variable));
            }
        }
        if (dice.oneIn(6)) {
            recurse();
        }
        returnValue(signature.result().isVoid() ? null : scope.firm(signature.result(), 2));
        String header = signature.spell("@" + signature.name(), arguments, palette);
        return code.define(linkage() + " " + header + attributes() + (palette.isKernel ? "" : Calls.PERSONALITY));
    }

    private String linkage() {
        return dice.word(palette.isKernel ? "internal hidden" : "internal internal hidden dso_local weak linkonce_odr");
    }

    private String attributes() {
        List<String> choices = new ArrayList<>(List.of("", "", "", "noinline", "noinline", "alwaysinline", "cold"));
        choices.addAll(List.of("optsize", "minsize", "inlinehint", "noinline optnone", "mustprogress"));
        if (!palette.isKernel) {
            choices.addAll(List.of("sspstrong", "\"frame-pointer\"=\"all\"", "noredzone", "\"stackrealign\""));
            choices.addAll(List.of("\"prefer-vector-width\"=\"512\"", "\"probe-stack\"=\"inline-asm\""));
        }
        return " " + dice.pick(choices);
    }

    private List<String> declareVariables() {
        List<String> arguments = new ArrayList<>(List.of("%p", "%q", "%depth"));
        for (String name : List.of("%p", "%q")) {
            scope.areas.all.add(new Area(new Operand(palette.pointer, name), Areas.REACH, 1, Kind.FIRM));
        }
        for (Signature.Parameter parameter : signature.parameters()) {
            String name = "%a" + arguments.size();
            arguments.add(name);
            Operand slot = new Operand(palette.types.pointer(palette.stackSpace), name);
            scope.variables.add(
                    parameter.isInMemory()
                            ? new Variable(slot, parameter.type(), false)
                            : scope.declare(new Operand(parameter.type(), name), false));
        }
        for (int i = dice.between(1, 3); i > 0; i--) {
            boolean loose = dice.oneIn(4);
            Type type = palette.any();
            Operand initial = dice.oneIn(2) ? palette.literals.any(type, loose) : scope.firm(type, 0);
            scope.variables.add(scope.declare(initial, loose));
        }
        fuel = scope.declare(Literals.integer(palette.types.i32(), dice.between(1, 4)), false);
        return arguments;
    }

    /** Returns those that are observed at the end. */
    private List<Area> declareAreas() {
        List<Area> own = new ArrayList<>();
        for (int i = dice.between(0, 3); i > 0; i--) {
            int bytes = dice.number(4, 8, 12, 16, 24, 32, 64);
            int alignment = dice.number(1, 4, 16, 64);
            Operand start = code.alloca(palette.types.array(palette.types.i8(), bytes), alignment, palette.stackSpace);
            Area area = new Area(start, bytes, alignment, dice.oneIn(2) ? Kind.LOOSE : Kind.FIRM);
            if (area.kind() == Kind.FIRM || dice.oneIn(2)) {
                Object source =
                        dice.oneIn(2) ? scope.areas.address(bytes, false).pointer() : "i8 " + dice.below(2);
                String name = source instanceof Operand ? "llvm.memcpy" : "llvm.memset";
                code.call(palette.types.voidType(), name, start, source, "i64 " + bytes, "i1 false");
            }
            scope.areas.all.add(area);
            if (dice.oneIn(3)) {
                own.add(area);
            }
        }
        return own;
    }

    private void returnValue(Operand value) {
        code.line(value == null ? "ret void" : "ret " + value);
    }

    private void recurse() {
        String deeper = code.label();
        String done = code.label();
        Operand depth = new Operand(palette.types.i32(), "%depth");
        code.branch(code.compare("sgt", depth, Literals.zero(depth.type())), deeper, done);
        code.open(deeper);
        scope.nested(() -> {
            String call = calls.prepare(signature, code.binary("add", depth, -1).name());
            Operand result = calls.call(signature.result(), "call " + call);
            boolean accumulates = signature.result().isInt() && dice.oneIn(2);
            returnValue(
                    accumulates ? code.binary(dice.word("add mul xor"), result, scope.firm(result.type(), 0)) : result);
        });
        code.open(done);
    }

    private void statements(int depth) {
        scope.nested(() -> {
            for (int i = dice.between(1, 3 - depth / 2); i > 0; i--) {
                statement(depth);
            }
        });
    }

    private void statement(int depth) {
        switch (dice.below(depth < DEEPEST ? 26 : 14)) {
            case 0, 1, 2, 3, 4 -> assign(dice.between(1, 3));
            case 5, 6 -> scope.observe(scope.loose(palette.any(), dice.between(1, 3)));
            case 7, 8, 9, 10 -> memory.write();
            case 11 -> assignConstant(dice.pick(scope.variables));
            case 12 -> jump();
            case 13 -> callOrThrow();
            case 14, 15, 16 -> branch(depth);
            case 17 -> choose(depth);
            case 18, 19 -> repeat(depth);
            case 20, 21 -> scope.nested(() -> new ArrayLoop(scope).write());
            case 22 -> jump();
            case 23 -> scope.nested(() -> new PointerStatements(scope).write());
            case 24 -> crowd(depth);
            default -> callOrThrow();
        }
    }

    /** Keeps more values alive across a statement than there are registers. */
    private void crowd(int depth) {
        Type type = palette.number();
        List<Operand> values = Stream.generate(() -> scope.firm(dice.oneIn(4) ? palette.number() : type, 1))
                .limit(dice.number(4, 8, 18))
                .toList();
        statement(depth + 1);
        Operand sum = Literals.zero(type);
        for (Operand value : values) {
            sum = code.binary(type.scalar().isInt() ? "sub" : "fsub", scope.conversions.convert(value, type), sum);
        }
        scope.observe(sum);
    }

    private void assign(int depth) {
        Variable variable = dice.pick(scope.variables);
        Type type = variable.type();
        scope.write(variable, variable.loose() ? scope.loose(type, depth) : scope.firm(type, depth));
    }

    private void assignConstant(Variable variable) {
        scope.write(variable, palette.literals.any(variable.type(), variable.loose()));
    }

    private void jump() {
        int target = dice.below(regions.size());
        Operand taken = scope.condition(1);
        if (target <= region) {
            Operand left = code.binary("add", scope.read(fuel), -1);
            scope.write(fuel, left);
            Operand again = code.compare("sgt", left, Literals.zero(left.type()));
            taken = dice.oneIn(2) ? again : code.binary("and", taken, again);
        }
        String next = code.label();
        if (computesJumps) {
            String addresses = "ptr blockaddress(@%1$s, %%%2$s), ptr blockaddress(@%1$s, %%%3$s)"
                    .formatted(signature.name(), regions.get(target), next);
            Operand address = code.value(palette.types.ptr(), "select " + taken + ", " + addresses);
            code.line("indirectbr " + address + ", [label %" + regions.get(target) + ", label %" + next + "]");
        } else {
            code.branch(taken, regions.get(target), next);
        }
        code.open(next);
    }

    private void branch(int depth) {
        String then = code.label();
        String otherwise = code.label();
        String after = code.label();
        Operand condition = scope.condition(dice.below(3));
        if (dice.oneIn(10)) {
            condition = code.call(condition.type(), "llvm.expect", condition, "i1 " + dice.oneIn(2));
        }
        code.branch(condition, then, otherwise);
        code.open(then);
        statements(depth + 1);
        code.jump(after);
        code.open(otherwise);
        if (dice.oneIn(2)) {
            statements(depth + 1);
        }
        code.enter(after);
    }

    private void choose(int depth) {
        Type type = palette.integer();
        Operand subject = scope.firm(type.scalarBits() < Byte.SIZE ? palette.types.i8() : type, 1);
        int first = dice.number(0, 0, 1, -3, 100);
        if (!dice.oneIn(4)) {
            subject = code.binary("add", code.binary("and", subject, dice.number(3, 7, 15)), first);
        }
        List<String> arms =
                Stream.generate(code::label).limit(dice.between(2, 6)).toList();
        StringBuilder cases = new StringBuilder();
        int spread = dice.number(1, 1, 2, 9);
        for (int i = dice.between(1, 12), value = first; i > 0; i--, value += dice.between(1, spread)) {
            cases.append(" " + Literals.integer(subject.type(), value) + ", label %" + dice.pick(arms));
        }
        code.line("switch " + subject + ", label %" + arms.get(0) + " [" + cases + " ]");
        Variable looked = dice.oneIn(2) ? dice.pick(scope.variables) : null;
        String after = code.label();
        for (int i = 0; i < arms.size(); i++) {
            code.open(arms.get(i));
            if (looked != null) {
                assignConstant(looked);
            } else {
                scope.nested(() -> statement(depth + 2));
            }
            code.jump(i + 1 < arms.size() && dice.oneIn(6) ? arms.get(i + 1) : after);
        }
        code.open(after);
    }

    /** A short loop whose counter starts anywhere, and so may wrap. */
    private void repeat(int depth) {
        Type type = palette.types.integer(dice.number(8, 16, 32, 32, 64, 13));
        int step = dice.number(1, 1, 1, -1, 2, 3, -4);
        Operand start = dice.oneIn(3) ? scope.firm(type, 0) : scope.literal(type);
        Operand trips = dice.oneIn(2)
                ? Literals.integer(type, dice.between(1, 9))
                : code.binary("add", code.binary("and", scope.firm(type, 0), 7), 1);
        Operand end = code.binary("add", start, code.binary("mul", trips, step));
        Variable counter = scope.declare(start, false);
        String body = code.label();
        String exit = code.label();
        code.enter(body);
        loops++;
        scope.nested(() -> {
            Operand now = scope.remember(scope.read(counter));
            statements(depth + 1);
            Operand next = code.binary("add", now, step);
            scope.write(counter, next);
            String ordered = dice.word("s u") + (step > 0 ? "lt" : "gt");
            code.branch(code.compare(Math.abs(step) > 1 || dice.oneIn(2) ? "ne" : ordered, next, end), body, exit);
        });
        loops--;
        code.open(exit);
        scope.remember(scope.read(counter));
    }

    private void callOrThrow() {
        if (!callees.isEmpty() && loops < 2 && !dice.oneIn(4)) {
            Signature callee = dice.pick(callees);
            attempt(callee.result(), calls.prepare(callee, dice.word("0 0 1")), this::keep);
        } else if (!palette.isKernel) {
            String then = code.label();
            String after = code.label();
            code.branch(code.binary("and", scope.condition(0), scope.condition(0)), then, after);
            code.open(then);
            attempt(palette.types.voidType(), "void @raise_exception()", this::keep);
            code.enter(after);
        }
    }

    private void attempt(Type result, String call, Consumer<Operand> use) {
        if (palette.isKernel || dice.oneIn(3)) {
            use.accept(calls.call(result, "call " + call));
            return;
        }
        Runnable cleanup = () -> {
            if (!dice.oneIn(4)) {
                scope.observe(scope.loose(palette.any(), 0));
                assign(1);
            }
        };
        calls.invoke(result, call, use, cleanup, dice.oneIn(2));
    }

    private void keep(Operand result) {
        if (result != null && dice.oneIn(2)) {
            scope.observe(result);
        } else if (result != null) {
            Variable variable = dice.pick(scope.variables);
            scope.write(variable, scope.conversions.convert(result, variable.type()));
        }
    }
}
