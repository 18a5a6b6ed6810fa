package dev.irmill.ir.bitcode;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Comdat;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Names;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.schema.ConventionNames;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of variables, functions and aliases. The constants that they name come later, in {@link #finish}.
 */
final class GlobalReader {
    /** By number. Some numbers are of linkages that have since been merged into others. */
    private static final List<Linkage> LINKAGES = List.of(
            Linkage.EXTERNAL,
            Linkage.WEAK,
            Linkage.APPENDING,
            Linkage.INTERNAL,
            Linkage.LINKONCE,
            Linkage.EXTERNAL,
            Linkage.EXTERNAL,
            Linkage.EXTERN_WEAK,
            Linkage.COMMON,
            Linkage.PRIVATE,
            Linkage.WEAK_ODR,
            Linkage.LINKONCE_ODR,
            Linkage.AVAILABLE_EXTERNALLY,
            Linkage.PRIVATE,
            Linkage.PRIVATE,
            Linkage.EXTERNAL,
            Linkage.WEAK,
            Linkage.WEAK_ODR,
            Linkage.LINKONCE,
            Linkage.LINKONCE_ODR);

    private static final List<Global.UnnamedAddress> UNNAMED_ADDRESSES =
            List.of(Global.UnnamedAddress.NONE, Global.UnnamedAddress.GLOBAL, Global.UnnamedAddress.LOCAL);
    private static final List<Global.Visibility> VISIBILITIES = List.of(Global.Visibility.values());
    private static final List<Global.ThreadLocalMode> THREAD_LOCAL_MODES = List.of(Global.ThreadLocalMode.values());
    private static final List<Global.DllStorage> DLL_STORAGES = List.of(Global.DllStorage.values());

    /** In a function's record. It is needed first, and stands nearly last. */
    private static final int ADDRESS_SPACE_FIELD = 18;

    /** What to do with a constant, once there is one of this number. */
    private record Use(long id, Consumer<Constant> user) {}

    final List<String> sections = new ArrayList<>();
    final List<String> collectors = new ArrayList<>();

    /** The functions whose bodies are still to come, in their order. */
    final Deque<Function> awaitingBodies = new ArrayDeque<>();

    private final IrModule module;
    private final TypeTable types;
    private final AttributeTable attributes;
    private final ValueTable values;
    private final byte[] strings;
    private final List<Comdat> comdats = new ArrayList<>();
    private final List<Use> uses = new ArrayList<>();

    /** Names may overlap in the table, so that a small file could ask for many long ones. */
    private long nameBytesLeft;

    GlobalReader(Tables tables, byte[] strings) {
        this.module = tables.module();
        this.types = tables.types();
        this.attributes = tables.attributes();
        this.values = tables.values();
        this.strings = strings;
        this.nameBytesLeft = 16L * strings.length + (1 << 20);
    }

    /** Takes an offset and a length in the table of strings. */
    private @Nullable String takeName(Fields fields) {
        long offset = fields.takeOrZero();
        long length = fields.takeOrZero();
        if (length == 0) {
            return null;
        }
        Fields.index(offset, strings.length, "offset of a name");
        nameBytesLeft -= Fields.index(length, Math.min(strings.length - offset, nameBytesLeft) + 1, "length of a name");
        String name = new String(strings, (int) offset, (int) length, StandardCharsets.ISO_8859_1);
        if (name.indexOf(0) >= 0) {
            throw Bits.malformed("a name holds a NUL byte");
        }
        return name;
    }

    private Symbol newSymbol(@Nullable String name, long addressSpace) {
        if (name != null && module.findSymbol(name) != null) {
            throw Bits.malformed("@" + Names.display(name) + " is defined twice");
        }
        Symbol symbol = new Symbol(types.rules().pointer(addressSpace), name);
        values.add(symbol);
        return symbol;
    }

    private static <T> T takeChoice(Fields fields, List<T> choices) {
        return choices.get(Fields.index(fields.takeOrZero(), choices.size(), "property of a global"));
    }

    /** Takes a constant's number, counted from 1. */
    private void takeConstant(Fields fields, Consumer<Constant> user) {
        long number = fields.takeOrZero();
        if (number != 0) {
            uses.add(new Use(number - 1, user));
        }
    }

    void readComdat(Fields fields) {
        Comdat comdat = module.comdat(Objects.requireNonNullElse(takeName(fields), ""));
        Comdat.Selection selection = fields.takeOptional(List.of(Comdat.Selection.values()), "selection kind");
        comdat.setSelection(Objects.requireNonNullElse(selection, Comdat.Selection.ANY));
        comdats.add(comdat);
    }

    void readVariable(Fields fields) {
        String name = takeName(fields);
        Type type = types.take(fields);
        long marks = fields.take();
        GlobalVariable variable = module.addVariable(newSymbol(name, marks >>> 2), type);
        variable.setConstant((marks & 1) != 0);
        takeConstant(fields, variable::setInitializer);
        variable.setLinkage(takeChoice(fields, LINKAGES));
        variable.setAlignment(fields.takeAlignment());
        variable.setSection(fields.takeOptional(sections, "section"));
        variable.setVisibility(takeChoice(fields, VISIBILITIES));
        variable.setThreadLocal(takeChoice(fields, THREAD_LOCAL_MODES));
        variable.setUnnamedAddress(takeChoice(fields, UNNAMED_ADDRESSES));
        variable.setExternallyInitialized(fields.takeOrZero() != 0);
        variable.setDllStorage(takeChoice(fields, DLL_STORAGES));
        variable.setComdat(fields.takeOptional(comdats, "comdat"));
        variable.setAttributes(attributes.get(fields.takeOrZero(), 0).function());
        variable.setDsoLocal(fields.takeOrZero() != 0);
        variable.setPartition(takeName(fields));
        long bits = fields.takeOrZero();
        List<String> sanitizers = new ArrayList<>(GlobalVariable.SANITIZERS);
        sanitizers.removeIf(keyword -> (bits >>> GlobalVariable.SANITIZERS.indexOf(keyword) & 1) == 0);
        variable.setSanitizers(List.copyOf(sanitizers));
        variable.setCodeModel(fields.takeOptional(GlobalVariable.CODE_MODELS, "code model"));
    }

    void readFunction(Fields fields) {
        String name = takeName(fields);
        FunctionType type = types.takeFunction(fields);
        int convention = Fields.index(fields.take(), ConventionNames.LARGEST + 1, "calling convention");
        boolean declaration = fields.take() != 0;
        Function function = module.addFunction(newSymbol(name, fields.at(ADDRESS_SPACE_FIELD)), type);
        function.setCallingConvention(convention);
        function.setLinkage(takeChoice(fields, LINKAGES));
        function.setAttributes(attributes.get(fields.take(), type.parameters().size()));
        function.setAlignment(fields.takeAlignment());
        function.setSection(fields.takeOptional(sections, "section"));
        function.setVisibility(takeChoice(fields, VISIBILITIES));
        function.setGarbageCollector(fields.takeOptional(collectors, "garbage collector"));
        function.setUnnamedAddress(takeChoice(fields, UNNAMED_ADDRESSES));
        takeConstant(fields, function::setPrologueData);
        function.setDllStorage(takeChoice(fields, DLL_STORAGES));
        function.setComdat(fields.takeOptional(comdats, "comdat"));
        takeConstant(fields, function::setPrefixData);
        takeConstant(fields, function::setPersonality);
        function.setDsoLocal(fields.takeOrZero() != 0);
        fields.takeOrZero();
        function.setPartition(takeName(fields));
        if (!declaration) {
            awaitingBodies.add(function);
        }
    }

    void readAlias(Fields fields, boolean ifunc) {
        String name = takeName(fields);
        Type type = types.take(fields);
        Symbol symbol = newSymbol(name, fields.take());
        Alias alias = module.addAlias(symbol, type, symbol.type().poison(), ifunc);
        uses.add(new Use(fields.take(), alias::setTarget));
        alias.setLinkage(takeChoice(fields, LINKAGES));
        alias.setVisibility(takeChoice(fields, VISIBILITIES));
        if (!ifunc) {
            alias.setDllStorage(takeChoice(fields, DLL_STORAGES));
            alias.setThreadLocal(takeChoice(fields, THREAD_LOCAL_MODES));
            alias.setUnnamedAddress(takeChoice(fields, UNNAMED_ADDRESSES));
        }
        alias.setDsoLocal(fields.takeOrZero() != 0);
        alias.setPartition(takeName(fields));
    }

    void finish() {
        if (!awaitingBodies.isEmpty()) {
            throw Bits.malformed("the body of " + awaitingBodies.peek() + " is missing");
        }
        uses.forEach(use -> use.user().accept(values.constant(use.id())));
    }
}
