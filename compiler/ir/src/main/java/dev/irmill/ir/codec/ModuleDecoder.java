package dev.irmill.ir.codec;

import dev.irmill.ir.Comdat;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Symbol;
import java.util.ArrayList;
import java.util.List;

/** Decodes what {@link ModuleEncoder} wrote. */
final class ModuleDecoder {
    private final Source source;
    private final Job job;
    private final IrModule module = new IrModule();
    private final TypeDecoder types;
    private final ValueDecoder values;

    ModuleDecoder(Source source, Job job) {
        this.source = source;
        this.job = job;
        this.types = new TypeDecoder(source, module.types());
        this.values = new ValueDecoder(source, types);
    }

    IrModule decode() {
        module.setSourceFileName(source.optionalString());
        module.setTriple(source.string());
        module.setLayout(DataLayout.parse(source.string()));
        module.setInlineAsm(source.string());
        types.identifiedStructs();
        int variableCount = source.count();
        int aliasCount = source.count();
        int functionCount = source.count();
        List<Symbol> variables = symbols(variableCount, false);
        List<Symbol> aliases = symbols(aliasCount, false);
        List<Symbol> functions = symbols(functionCount, true);
        variables.forEach(symbol -> properties(variable(symbol)));
        aliases.forEach(symbol -> properties(module.addAlias(symbol, types.type(), values.constant(), source.flag())));
        functions.forEach(symbol -> properties(function(symbol)));
        for (int left = source.count(); left > 0; left--) {
            module.namedMetadata().put(source.string(), source.list(values::node));
        }
        values.flushNodes();
        BodyDecoder bodies = new BodyDecoder(source, types, values);
        for (Function function : module.functions()) {
            job.poll();
            bodies.decode(function);
        }
        return module;
    }

    private List<Symbol> symbols(int count, boolean functions) {
        List<Symbol> symbols = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            Symbol symbol = new Symbol((PointerType) types.type(), source.optionalString());
            symbols.add(symbol);
            values.addSymbol(symbol);
            if (functions) {
                values.addBlocks(symbol, source.count());
            }
        }
        return symbols;
    }

    private GlobalVariable variable(Symbol symbol) {
        GlobalVariable variable = module.addVariable(symbol, types.type());
        variable.setInitializer(values.optionalConstant());
        variable.setConstant(source.flag());
        variable.setExternallyInitialized(source.flag());
        variable.setCodeModel(source.optionalString());
        variable.setSanitizers(List.copyOf(source.list(source::string)));
        variable.setAttributes(types.attributeSet());
        return variable;
    }

    private Function function(Symbol symbol) {
        Function function = module.addFunction(symbol, (FunctionType) types.type());
        function.setAttributes(types.attributes());
        function.setCallingConvention(source.count());
        function.setPersonality(values.optionalConstant());
        function.setPrefixData(values.optionalConstant());
        function.setPrologueData(values.optionalConstant());
        function.setGarbageCollector(source.optionalString());
        return function;
    }

    private void properties(Global global) {
        global.setLinkage(source.choice(Linkage.values()));
        global.setVisibility(source.choice(Global.Visibility.values()));
        global.setUnnamedAddress(source.choice(Global.UnnamedAddress.values()));
        global.setThreadLocal(source.choice(Global.ThreadLocalMode.values()));
        global.setDllStorage(source.choice(Global.DllStorage.values()));
        global.setDsoLocal(source.flag());
        global.setAlignment(source.number());
        global.setSection(source.optionalString());
        global.setPartition(source.optionalString());
        global.setMetadata(values.attachments());
        if (source.flag()) {
            Comdat comdat = module.comdat(source.string());
            comdat.setSelection(source.choice(Comdat.Selection.values()));
            global.setComdat(comdat);
        }
    }
}
