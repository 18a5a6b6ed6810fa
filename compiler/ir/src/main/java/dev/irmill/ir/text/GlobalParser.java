package dev.irmill.ir.text;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Attachments;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Comdat;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.schema.TypeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Parses variables, aliases, comdats and the headers of functions. */
final class GlobalParser {
    private static final Map<String, Linkage> LINKAGES = Keyword.spellings(Linkage.values());
    private static final Map<String, Global.Visibility> VISIBILITIES = Keyword.spellings(Global.Visibility.values());
    private static final Map<String, Comdat.Selection> SELECTIONS = Keyword.spellings(Comdat.Selection.values());
    private static final Map<String, Global.DllStorage> DLL_STORAGES =
            Map.of("dllimport", Global.DllStorage.DLLIMPORT, "dllexport", Global.DllStorage.DLLEXPORT);
    private static final Map<String, Global.UnnamedAddress> UNNAMED_ADDRESSES =
            Map.of("unnamed_addr", Global.UnnamedAddress.GLOBAL, "local_unnamed_addr", Global.UnnamedAddress.LOCAL);
    private static final Map<String, Global.ThreadLocalMode> THREAD_LOCAL_MODES = Map.of(
            "localdynamic", Global.ThreadLocalMode.LOCAL_DYNAMIC,
            "initialexec", Global.ThreadLocalMode.INITIAL_EXEC,
            "localexec", Global.ThreadLocalMode.LOCAL_EXEC);

    /** What stands first in any global. The linkage is null if none is written. */
    private record Binding(
            @Nullable Linkage linkage, boolean dsoLocal, Global.Visibility visibility, Global.DllStorage dllStorage) {
        void applyTo(Global global) {
            global.setLinkage(Objects.requireNonNullElse(linkage, Linkage.EXTERNAL));
            global.setDsoLocal(dsoLocal);
            global.setVisibility(visibility);
            global.setDllStorage(dllStorage);
        }
    }

    private record Parameter(Word name, int offset) {}

    private record PendingAttributes(Global global, AttributeChain chain) {}

    private final Lexer lexer;
    private final IrModule module;
    private final TypeRules rules;
    private final TypeParser types;
    private final AttributeParser attributes;
    private final ValueParser values;
    private final MetadataParser metadata;
    private final LocalScope locals;
    private final GlobalScope globals;
    private final BodyParser bodies;
    private final List<PendingAttributes> pending = new ArrayList<>();

    GlobalParser(Parsers parsers, BodyParser bodies) {
        this.lexer = parsers.lexer();
        this.module = parsers.module();
        this.rules = parsers.rules();
        this.types = parsers.types();
        this.attributes = parsers.attributes();
        this.values = parsers.values();
        this.metadata = parsers.metadata();
        this.locals = parsers.locals();
        this.globals = parsers.globals();
        this.bodies = bodies;
    }

    /** Parses {@code $name = comdat any}. */
    void parseComdat() {
        int start = lexer.start;
        Comdat comdat = globals.defineComdat(lexer.take(Token.COMDAT).text, start);
        lexer.expect(Token.EQUALS);
        lexer.expect("comdat");
        Comdat.Selection selection = lexer.acceptOneOf(SELECTIONS);
        if (selection == null) {
            throw lexer.expected("a comdat's selection kind");
        }
        comdat.setSelection(selection);
    }

    private Binding parseBinding() {
        Linkage linkage = lexer.acceptOneOf(LINKAGES);
        boolean dsoLocal = !lexer.accept("dso_preemptable") && lexer.accept("dso_local");
        Global.Visibility visibility = parseOneOf(VISIBILITIES, Global.Visibility.DEFAULT);
        return new Binding(linkage, dsoLocal, visibility, parseOneOf(DLL_STORAGES, Global.DllStorage.NONE));
    }

    private <T> T parseOneOf(Map<String, T> table, T otherwise) {
        return Objects.requireNonNullElse(lexer.acceptOneOf(table), otherwise);
    }

    /** Parses {@code @name = ...}. */
    Global parseVariableOrAlias() {
        int start = lexer.start;
        Word name = lexer.take(Token.GLOBAL);
        lexer.expect(Token.EQUALS);
        Binding binding = parseBinding();
        Global.ThreadLocalMode threadLocal = parseThreadLocal();
        Global.UnnamedAddress unnamedAddress = parseOneOf(UNNAMED_ADDRESSES, Global.UnnamedAddress.NONE);
        Global global =
                lexer.at("alias") || lexer.at("ifunc") ? parseAlias(name, start) : parseVariable(name, binding, start);
        binding.applyTo(global);
        global.setThreadLocal(threadLocal);
        global.setUnnamedAddress(unnamedAddress);
        return global;
    }

    private Global.ThreadLocalMode parseThreadLocal() {
        if (!lexer.accept("thread_local")) {
            return Global.ThreadLocalMode.NONE;
        }
        if (!lexer.accept(Token.OPEN_PAREN)) {
            return Global.ThreadLocalMode.GENERAL_DYNAMIC;
        }
        Global.ThreadLocalMode mode = lexer.acceptOneOf(THREAD_LOCAL_MODES);
        if (mode == null) {
            throw lexer.expected("localdynamic, initialexec or localexec");
        }
        lexer.expect(Token.CLOSE_PAREN);
        return mode;
    }

    private Alias parseAlias(Word name, int start) {
        boolean ifunc = lexer.take(Token.WORD).text.equals("ifunc");
        Type valueType = values.parseSourceType(ifunc ? "ifunc" : "alias");
        Constant target = lexer.keyword.opcode != null
                ? values.parseUntypedExpression(module.types())
                : values.parseTypedConstant();
        if (!(target.type() instanceof PointerType type)) {
            throw lexer.error(start, "an alias or ifunc must name an address");
        }
        Alias alias = module.addAlias(globals.define(name, type, start), valueType, target, ifunc);
        List<Attachments.Entry> attachments = new ArrayList<>();
        while (lexer.accept(Token.COMMA)) {
            if (ifunc && lexer.at(Token.METADATA_NAME)) {
                attachments.add(metadata.parseAttachment());
            } else {
                lexer.expect("partition");
                alias.setPartition(lexer.takeString());
            }
        }
        alias.setMetadata(new Attachments(attachments));
        return alias;
    }

    private GlobalVariable parseVariable(Word name, Binding binding, int start) {
        PointerType type = types.parseAddressSpace(0);
        boolean externallyInitialized = lexer.accept("externally_initialized");
        boolean constant = lexer.accept("constant");
        if (!constant && !lexer.accept("global")) {
            throw lexer.expected("'global' or 'constant'");
        }
        GlobalVariable variable = module.addVariable(globals.define(name, type, start), types.parse());
        variable.setConstant(constant);
        variable.setExternallyInitialized(externallyInitialized);
        if (binding.linkage() != Linkage.EXTERNAL && binding.linkage() != Linkage.EXTERN_WEAK) {
            variable.setInitializer(values.parseConstant(variable.valueType()));
        }
        List<Attachments.Entry> attachments = new ArrayList<>();
        while (lexer.accept(Token.COMMA)) {
            if (lexer.at(Token.METADATA_NAME)) {
                attachments.add(metadata.parseAttachment());
            } else if (!parseObjectProperty(variable)) {
                parseVariableProperty(variable);
            }
        }
        variable.setMetadata(new Attachments(attachments));
        parseAttributesOf(variable);
        return variable;
    }

    private void parseVariableProperty(GlobalVariable variable) {
        int start = lexer.start;
        if (lexer.accept("code_model")) {
            variable.setCodeModel(lexer.takeString());
            if (!GlobalVariable.CODE_MODELS.contains(variable.codeModel())) {
                throw lexer.error(start, "a code model is one of " + String.join(", ", GlobalVariable.CODE_MODELS));
            }
        } else if (lexer.at(Token.WORD) && GlobalVariable.SANITIZERS.contains(lexer.word.text)) {
            String added = lexer.take(Token.WORD).text;
            List<String> sanitizers = new ArrayList<>(GlobalVariable.SANITIZERS);
            sanitizers.removeIf(
                    keyword -> !keyword.equals(added) && !variable.sanitizers().contains(keyword));
            variable.setSanitizers(List.copyOf(sanitizers));
        } else {
            throw lexer.expected("a property of a variable");
        }
    }

    /** Parses one of the properties that both variables and functions have, if one is there. */
    private boolean parseObjectProperty(Global global) {
        int start = lexer.start;
        if (lexer.accept("align")) {
            global.setAlignment(attributes.parseAlignment());
        } else if (lexer.accept("section")) {
            String section = lexer.takeString();
            global.setSection(section.isEmpty() ? null : section);
        } else if (lexer.accept("partition")) {
            global.setPartition(lexer.takeString());
        } else if (lexer.accept("comdat")) {
            String name = global.name();
            if (lexer.accept(Token.OPEN_PAREN)) {
                name = lexer.take(Token.COMDAT).text;
                lexer.expect(Token.CLOSE_PAREN);
            } else if (name.isEmpty()) {
                throw lexer.error(start, "a global with no name must name its comdat");
            }
            global.setComdat(globals.useComdat(name, start));
        } else {
            return false;
        }
        return true;
    }

    private void parseAttributesOf(Global global) {
        AttributeChain chain = attributes.parseWithGroups();
        if (!chain.isEmpty()) {
            pending.add(new PendingAttributes(global, chain));
        }
    }

    /** Parses what follows {@code declare}. */
    Function parseDeclaration() {
        Attachments attachments = parseAttachments();
        List<Parameter> parameters = new ArrayList<>();
        Function function = parseHeader(parameters);
        function.setMetadata(attachments);
        return function;
    }

    /** Parses what follows {@code define}. */
    Function parseDefinition() {
        List<Parameter> parameters = new ArrayList<>();
        Function function = parseHeader(parameters);
        function.setMetadata(parseAttachments());
        locals.open(function);
        for (int i = 0; i < parameters.size(); i++) {
            locals.define(
                    parameters.get(i).name(),
                    function.argument(i),
                    parameters.get(i).offset());
        }
        bodies.parseBody();
        locals.close();
        return function;
    }

    private Attachments parseAttachments() {
        List<Attachments.Entry> attachments = new ArrayList<>();
        while (lexer.at(Token.METADATA_NAME)) {
            attachments.add(metadata.parseAttachment());
        }
        return new Attachments(attachments);
    }

    private Function parseHeader(List<Parameter> parameters) {
        Binding binding = parseBinding();
        int convention = attributes.parseConvention();
        AttributeSet resultAttributes = attributes.parseOfValue().valueSet();
        Type result = types.parseResult();
        int start = lexer.start;
        Word name = lexer.take(Token.GLOBAL);
        List<AttributeSet> parameterAttributes = new ArrayList<>();
        FunctionType type = parseParameters(result, parameters, parameterAttributes);
        Global.UnnamedAddress unnamedAddress = parseOneOf(UNNAMED_ADDRESSES, Global.UnnamedAddress.NONE);
        PointerType address = types.parseAddressSpace(module.layout().programAddressSpace());

        Function function = module.addFunction(globals.define(name, address, start), type);
        binding.applyTo(function);
        function.setCallingConvention(convention);
        function.setUnnamedAddress(unnamedAddress);
        function.setAttributes(new Attributes(AttributeSet.EMPTY, resultAttributes, parameterAttributes));
        parseAttributesOf(function);
        boolean more = true;
        while (more) {
            more = parseObjectProperty(function) || parseFunctionProperty(function);
        }
        return function;
    }

    private FunctionType parseParameters(Type result, List<Parameter> parameters, List<AttributeSet> sets) {
        List<Type> parameterTypes = new ArrayList<>();
        boolean varArgs = false;
        lexer.expect(Token.OPEN_PAREN);
        if (!lexer.at(Token.CLOSE_PAREN)) {
            do {
                varArgs = lexer.accept("...");
                if (!varArgs) {
                    parameterTypes.add(types.parse());
                    sets.add(attributes.parseOfValue().valueSet());
                    int start = lexer.start;
                    parameters.add(new Parameter(lexer.at(Token.LOCAL) ? lexer.take(Token.LOCAL) : Word.NONE, start));
                }
            } while (!varArgs && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        return rules.function(result, parameterTypes, varArgs);
    }

    private boolean parseFunctionProperty(Function function) {
        if (lexer.accept("gc")) {
            function.setGarbageCollector(lexer.takeString());
        } else if (lexer.accept("prefix")) {
            function.setPrefixData(values.parseTypedConstant());
        } else if (lexer.accept("prologue")) {
            function.setPrologueData(values.parseTypedConstant());
        } else if (lexer.accept("personality")) {
            function.setPersonality(values.parseTypedConstant());
        } else {
            return false;
        }
        return true;
    }

    /** Gives globals their attributes, now that the groups are known. An {@code align} among them is a property. */
    void finish() {
        for (PendingAttributes entry : pending) {
            AttributeSet set = attributes.resolve(entry.chain());
            if (set.has(Attr.ALIGN)) {
                entry.global().setAlignment(set.number(Attr.ALIGN));
                set = set.without(Attr.ALIGN);
            }
            if (entry.global() instanceof Function function) {
                function.setAttributes(function.attributes().withFunction(set));
            } else {
                ((GlobalVariable) entry.global()).setAttributes(set);
            }
        }
    }
}
