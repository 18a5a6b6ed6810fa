package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import dev.irmill.it.search.write.Areas.Area;
import dev.irmill.it.search.write.Areas.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a program that needs nothing from outside but C's library and {@code void observe(i64)}.
 *
 * <p>It is run by calling each {@code void entry.NAME(i32 input)} with each input below {@link #INPUTS}, on fresh
 * globals. The inputs are bytes of a variable that the optimizer cannot see through. {@code @raise_exception} throws: its weak
 * definition does so in the interpreter, and the native runner replaces it.
 */
public final class ProgramWriter {
    public static final int INPUTS = 4;
    public static final String ENTRY = "entry.";
    public static final String RAISE = "raise_exception";

    /** The declaration of the one function through which a program shows what it computed. */
    public static final String OBSERVE = "declare void @observe(i64) nounwind memory(inaccessiblemem: readwrite)\n";

    private static final int INPUT_BYTES = 64;
    private static final int ARRAY_BYTES = Areas.REACH + 64;
    private static final int GLOBAL_MEMORY = 1;

    private static final String LIBRARY = """
            declare i32 @memcmp(ptr, ptr, i64) nounwind
            declare i32 @bcmp(ptr, ptr, i64) nounwind
            declare i32 @strncmp(ptr, ptr, i64) nounwind
            declare i64 @strnlen(ptr, i64) nounwind
            declare noalias ptr @calloc(i64, i64) nounwind allocsize(0, 1) allockind("alloc,zeroed") "alloc-family"="malloc"
            declare void @free(ptr allocptr) nounwind allockind("free") "alloc-family"="malloc"
            declare i32 @__gxx_personality_v0(...)
            declare ptr @__cxa_begin_catch(ptr) nounwind
            declare void @__cxa_end_catch() nounwind

            !llvm.module.flags = !{!0}
            !0 = !{i32 8, !"PIC Level", i32 2}

            define weak void @raise_exception() personality ptr @__gxx_personality_v0 {
              resume { ptr, i32 } poison
            }

            """;

    /** Observes so many values of type T. */
    private static final String SHOW = """
            define internal void @show.T(POINTER %start, i32 %count) noinline optnone {
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              %at = getelementptr T, POINTER %start, i32 %i
              %value = load T, POINTER %at, align 1
              %word = WIDEN T %value to i64
              call void @observe(i64 %word)
              %next = add i32 %i, 1
              %more = icmp ult i32 %next, %count
              br i1 %more, label %loop, label %done
            done:
              ret void
            }

            """;

    final Palette palette;
    private final Dice dice;
    private final StringBuilder text = new StringBuilder();
    private final List<Area> globals = new ArrayList<>();
    private final Operand inputs;
    private int entries;

    public ProgramWriter(Dice dice, boolean isKernel) {
        this.dice = dice;
        palette = new Palette(dice, isKernel);
        text.append(palette.header()).append(OBSERVE).append(isKernel ? "" : LIBRARY);
        for (String type : List.of("i8", "i64")) {
            text.append(SHOW.replace("POINTER", palette.pointer.toString())
                    .replace("WIDEN", type.equals("i8") ? "zext" : "bitcast")
                    .replace("T", type));
        }
        inputs = global("inputs", "protected", "global", ARRAY_BYTES + INPUTS * INPUT_BYTES);
        globals.add(new Area(global("table", "internal", "constant", 64), 64, 64, Kind.CONSTANT));
    }

    private Operand global(String name, String linkage, String kind, int bytes) {
        int space = palette.isKernel ? GLOBAL_MEMORY : 0;
        text.append("@%s = %s addrspace(%d) %s [%d x i8] %s, align 64\n"
                .formatted(name, linkage, space, kind, bytes, palette.literals.bytes(bytes)));
        return new Operand(palette.types.pointer(space), "@" + name);
    }

    /** Adds a few functions that call one another, and an entry that calls them all. */
    public void addFunctions() {
        if (!palette.isKernel) {
            for (String name : List.of("first", "second")) {
                String linkage = dice.word("internal dso_local hidden");
                globals.add(new Area(global(name, linkage, "global", ARRAY_BYTES), ARRAY_BYTES, 64, Kind.FIRM));
            }
        }
        List<Signature> signatures = new ArrayList<>();
        for (int i = dice.between(1, 3); i > 0; i--) {
            Signature signature = Signature.draw("f" + signatures.size(), palette);
            text.append(new FunctionWriter(palette, signature, List.copyOf(signatures), globals).write());
            signatures.add(signature);
        }
        Scope scope = newEntry();
        List<Area> arrays = fillArrays(scope);
        Calls calls = new Calls(scope);
        for (Signature signature : signatures) {
            String call = calls.prepare(signature, dice.word("0 1 2"));
            if (palette.isKernel) {
                observe(scope, calls.call(signature.result(), "call " + call));
            } else {
                calls.invoke(signature.result(), call, result -> observe(scope, result), () -> {}, true);
            }
        }
        for (Area array : arrays) {
            Operand start = scope.code.cast("addrspacecast", array.start(), palette.pointer);
            scope.code.call(palette.types.voidType(), "show.i64", start, "i32 " + array.bytes() / Long.BYTES);
        }
        addEntry(scope, palette.isKernel ? "" : Calls.PERSONALITY, "");
    }

    private static void observe(Scope scope, Operand result) {
        if (result != null) {
            scope.observe(result);
        }
    }

    /** The lanes of a kernel cannot share variables, so each has an array on its stack. */
    private List<Area> fillArrays(Scope scope) {
        List<Area> arrays = new ArrayList<>(globals.subList(1, globals.size()));
        if (palette.isKernel) {
            Type type = palette.types.array(palette.types.i8(), ARRAY_BYTES);
            arrays.add(new Area(scope.code.alloca(type, 16, palette.stackSpace), ARRAY_BYTES, 16, Kind.FIRM));
        }
        Operand input = scope.areas.all.get(0).start();
        Type none = palette.types.voidType();
        scope.code.call(none, "llvm.memcpy", arrays.get(0).start(), input, "i64 " + ARRAY_BYTES, "i1 false");
        scope.areas.all.addAll(arrays);
        return arrays;
    }

    /** A function whose only memory is its input. */
    Scope newEntry() {
        Scope scope = new Scope(palette);
        Type block = palette.types.array(palette.types.i8(), INPUT_BYTES);
        Operand input = scope.code.element(block, inputs, new Operand(palette.types.i32(), "%input"));
        scope.areas.all.add(new Area(input, ARRAY_BYTES, INPUT_BYTES, Kind.CONSTANT));
        return scope;
    }

    /** @param definitions those that the entry needs */
    void addEntry(Scope scope, String attributes, String definitions) {
        scope.code.line("ret void");
        text.append(definitions).append(scope.code.define("void @" + ENTRY + entries++ + "(i32 %input)" + attributes));
    }

    /** A name that no function has yet. */
    String nextName() {
        return "aim" + entries;
    }

    public String text() {
        return text.toString();
    }
}
