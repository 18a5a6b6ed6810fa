package dev.irmill.ir.codec;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Comdat;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import java.util.List;

/** Encodes a module: its symbols first, so that anything after them can name any, then its globals and bodies. */
final class ModuleEncoder {
    private final Sink sink;
    private final IrModule module;
    private final TypeEncoder types;
    private final ValueEncoder values;

    ModuleEncoder(Sink sink, IrModule module) {
        this.sink = sink;
        this.module = module;
        this.types = new TypeEncoder(sink);
        this.values = new ValueEncoder(sink, types);
    }

    void encode() {
        sink.optionalString(module.sourceFileName());
        sink.string(module.triple());
        sink.string(module.layout().text());
        sink.string(module.inlineAsm());
        types.identifiedStructs(module.types().identifiedStructs());
        sink.number(module.variables().size());
        sink.number(module.aliases().size());
        sink.number(module.functions().size());
        List<Global> globals = module.globals();
        globals.forEach(this::symbol);
        globals.forEach(this::global);
        sink.number(module.namedMetadata().size());
        module.namedMetadata().forEach((name, nodes) -> {
            sink.string(name);
            values.metadataList(nodes);
        });
        values.flushNodes();
        module.definitions().forEach(new BodyEncoder(sink, types, values)::encode);
    }

    private void symbol(Global global) {
        types.type(global.symbol().type());
        sink.optionalString(global.symbol().name());
        values.addSymbol(global.symbol());
        if (global instanceof Function function) {
            sink.number(function.blocks().size());
        }
    }

    private void global(Global global) {
        types.type(global.valueType());
        if (global instanceof Function function) {
            types.attributes(function.attributes());
            sink.number(function.callingConvention());
            values.optionalConstant(function.personality());
            values.optionalConstant(function.prefixData());
            values.optionalConstant(function.prologueData());
            sink.optionalString(function.garbageCollector());
        } else if (global instanceof GlobalVariable variable) {
            values.optionalConstant(variable.initializer());
            sink.flag(variable.isConstant());
            sink.flag(variable.isExternallyInitialized());
            sink.optionalString(variable.codeModel());
            sink.number(variable.sanitizers().size());
            variable.sanitizers().forEach(sink::string);
            types.attributeSet(variable.attributes());
        } else if (global instanceof Alias alias) {
            values.value(alias.target());
            sink.flag(alias.isIfunc());
        }
        properties(global);
    }

    private void properties(Global global) {
        sink.choice(global.linkage());
        sink.choice(global.visibility());
        sink.choice(global.unnamedAddress());
        sink.choice(global.threadLocal());
        sink.choice(global.dllStorage());
        sink.flag(global.isDsoLocal());
        sink.number(global.alignment());
        sink.optionalString(global.section());
        sink.optionalString(global.partition());
        values.attachments(global.metadata());
        Comdat comdat = global.comdat();
        sink.flag(comdat != null);
        if (comdat != null) {
            sink.string(comdat.name());
            sink.choice(comdat.selection());
        }
    }
}
