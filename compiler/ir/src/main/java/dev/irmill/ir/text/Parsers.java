package dev.irmill.ir.text;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.schema.ReadLimits;
import dev.irmill.ir.schema.TypeRules;
import dev.irmill.ir.upgrade.ExpressionUpgrades;

/** The parts of the parser that the instructions' and the globals' parsers both build on. */
record Parsers(
        Lexer lexer,
        IrModule module,
        TypeRules rules,
        TypeParser types,
        AttributeParser attributes,
        LocalScope locals,
        GlobalScope globals,
        ValueParser values,
        MetadataParser metadata) {

    static Parsers of(Lexer lexer, IrModule module, ReadLimits limits, ExpressionUpgrades expressions) {
        TypeRules rules = new TypeRules(module.types(), limits);
        TypeParser types = new TypeParser(lexer, module, rules);
        LocalScope locals = new LocalScope(lexer);
        GlobalScope globals = new GlobalScope(lexer, module);
        ValueParser values = new ValueParser(lexer, types, locals, globals, expressions);
        MetadataParser metadata = new MetadataParser(lexer, module, types, values);
        AttributeParser attributes = new AttributeParser(lexer, types);
        return new Parsers(lexer, module, rules, types, attributes, locals, globals, values, metadata);
    }
}
