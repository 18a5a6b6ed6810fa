package dev.irmill.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One translation unit: its globals, target and metadata. Adding and finding globals is safe from any thread. */
public final class IrModule {
    /** The named metadata that holds the module's flags. */
    public static final String FLAGS = "llvm.module.flags";

    private final Types types = new Types();
    private final List<Function> functions = new ArrayList<>();
    private final List<GlobalVariable> variables = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();
    private final Map<String, Symbol> symbols = new HashMap<>();
    private final Map<String, Comdat> comdats = new LinkedHashMap<>();
    private final Map<String, List<MetadataNode>> namedMetadata = new LinkedHashMap<>();
    private @Nullable String sourceFileName;
    private String triple = "";
    private DataLayout layout = DataLayout.parse("");
    private String inlineAsm = "";

    public Types types() {
        return types;
    }

    /** Definitions and declarations in their order, in a new list. */
    public synchronized List<Function> functions() {
        return new ArrayList<>(functions);
    }

    public synchronized int functionCount() {
        return functions.size();
    }

    /** The functions that have a body, in a new list. */
    public synchronized List<Function> definitions() {
        List<Function> defined = new ArrayList<>(functions);
        defined.removeIf(Function::isDeclaration);
        return defined;
    }

    /** Tells apart the definitions that have no name, for the log of the stage that begins. */
    public synchronized void numberUnnamedFunctions() {
        int place = 0;
        for (Function function : functions) {
            if (function.symbol().name == null && !function.isDeclaration()) {
                function.placeAmongUnnamed = place++;
            }
        }
    }

    /** Whether the module declares an intrinsic with this trait. */
    public synchronized boolean declares(IntrinsicTrait trait) {
        for (Function function : functions) {
            if (function.intrinsic().has(trait)) {
                return true;
            }
        }
        return false;
    }

    /** This name, or a longer one if it is taken. */
    public synchronized String freeName(String wanted) {
        StringBuilder name = new StringBuilder(wanted);
        while (symbols.containsKey(name.toString())) {
            name.append('_');
        }
        return name.toString();
    }

    public synchronized List<GlobalVariable> variables() {
        return new ArrayList<>(variables);
    }

    /** Aliases and ifuncs. */
    public synchronized List<Alias> aliases() {
        return new ArrayList<>(aliases);
    }

    /** Variables, aliases and functions, in that order, in a new list. */
    public synchronized List<Global> globals() {
        List<Global> all = new ArrayList<>(variables);
        all.addAll(aliases);
        all.addAll(functions);
        return all;
    }

    public synchronized @Nullable Symbol findSymbol(String name) {
        return symbols.get(name);
    }

    public @Nullable Function findFunction(String name) {
        Symbol symbol = findSymbol(name);
        return symbol == null ? null : symbol.asFunction();
    }

    public synchronized Function addFunction(Symbol symbol, FunctionType type) {
        return bind(new Function(this, symbol, type), functions);
    }

    public Function addFunction(String name, FunctionType type) {
        return addFunction(new Symbol(types.pointer(layout.programAddressSpace()), name), type);
    }

    public synchronized GlobalVariable addVariable(Symbol symbol, Type valueType) {
        return bind(new GlobalVariable(this, symbol, valueType), variables);
    }

    public GlobalVariable addVariable(String name, Type valueType) {
        return addVariable(new Symbol(types.pointer(layout.globalsAddressSpace()), name), valueType);
    }

    public synchronized Alias addAlias(Symbol symbol, Type valueType, Constant target, boolean ifunc) {
        return bind(new Alias(this, symbol, valueType, target, ifunc), aliases);
    }

    private <T extends Global> T bind(T global, List<T> list) {
        Symbol symbol = global.symbol();
        if (symbol.global != null || (symbol.name != null && symbols.putIfAbsent(symbol.name, symbol) != null)) {
            throw new IllegalArgumentException(symbol + " is defined already");
        }
        symbol.global = global;
        list.add(global);
        return global;
    }

    /** The symbol of this name, declared as a function of this type if the module has none. */
    public synchronized Symbol declare(String name, FunctionType type) {
        Symbol known = symbols.get(name);
        return known != null ? known : addFunction(name, type).symbol();
    }

    /** Takes globals out of the module. Their symbols name nothing afterwards, and can be bound again. */
    public synchronized void remove(Set<? extends Global> dead) {
        functions.removeIf(dead::contains);
        variables.removeIf(dead::contains);
        aliases.removeIf(dead::contains);
        for (Global global : dead) {
            symbols.remove(global.name());
            global.symbol().global = null;
        }
    }

    /** Gives a global a name that is not taken. */
    public synchronized void rename(Global global, String name) {
        if (symbols.putIfAbsent(name, global.symbol()) != null) {
            throw new IllegalArgumentException("@" + Names.display(name) + " is defined already");
        }
        symbols.remove(global.name());
        global.symbol().name = name;
    }

    /** Gives a definition a new symbol. Its old one, and so every use, names the declaration that is returned. */
    public synchronized Function detach(Function definition, String name) {
        Symbol old = definition.symbol();
        remove(Set.of(definition));
        Function declaration = addFunction(old, definition.type());
        definition.setSymbol(new Symbol((PointerType) old.type(), name));
        bind(definition, functions);
        return declaration;
    }

    /** Sorts the functions from this position on by name, so that their order does not depend on threads' timing. */
    public synchronized void sortFunctionsFrom(int position) {
        functions.subList(position, functions.size()).sort((a, b) -> a.name().compareTo(b.name()));
    }

    /** The group of this name, made if it is new. */
    public synchronized Comdat comdat(String name) {
        return comdats.computeIfAbsent(name, Comdat::new);
    }

    /** Such as {@code !llvm.module.flags}: the module's own map, in order, to read or change. */
    public Map<String, List<MetadataNode>> namedMetadata() {
        return namedMetadata;
    }

    /** The value of a module flag, as {@link #valueOfFlag} spells it; null if the module does not have the flag. */
    public @Nullable String flag(String name) {
        for (MetadataNode flag : namedMetadata().getOrDefault(FLAGS, List.of())) {
            if (name.equals(flag.textAt(1))) {
                return valueOfFlag(flag);
            }
        }
        return null;
    }

    /** Adds a flag on which linked modules must agree, in place of any of that name. */
    public void setFlag(String name, int value) {
        List<MetadataNode> flags = new ArrayList<>(namedMetadata.getOrDefault(FLAGS, List.of()));
        flags.removeIf(flag -> name.equals(flag.textAt(1)));
        Metadata mustAgree = new Metadata.Wrapped(types.i32().constant(1));
        Metadata number = new Metadata.Wrapped(types.i32().constant(value));
        flags.add(MetadataNode.tuple(List.of(mustAgree, new Metadata.Text(name), number)));
        namedMetadata.put(FLAGS, flags);
    }

    /** Whether the module has this flag, with a value other than 0. */
    public boolean isFlagOn(String name) {
        String value = flag(name);
        return value != null && !value.equals("0");
    }

    /** A number in decimal, or a string as it is; empty for a node. */
    public static String valueOfFlag(MetadataNode flag) {
        ConstantInt number = flag.intAt(2);
        if (number != null) {
            return Long.toString(number.type().isInt(1) ? number.unsigned() : number.signed());
        }
        String text = flag.textAt(2);
        return text == null ? "" : text;
    }

    public @Nullable String sourceFileName() {
        return sourceFileName;
    }

    public void setSourceFileName(@Nullable String sourceFileName) {
        this.sourceFileName = sourceFileName;
    }

    /** Empty if the module names no target. */
    public String triple() {
        return triple;
    }

    public void setTriple(String triple) {
        this.triple = triple;
    }

    public DataLayout layout() {
        return layout;
    }

    public void setLayout(DataLayout layout) {
        this.layout = layout;
    }

    /** The module's top-level assembly, each line ending in a newline. */
    public String inlineAsm() {
        return inlineAsm;
    }

    public void setInlineAsm(String inlineAsm) {
        this.inlineAsm = inlineAsm;
    }
}
