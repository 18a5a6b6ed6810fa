package dev.irmill.ir.codec;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import java.util.ArrayList;
import java.util.List;

/** Decodes what {@link TypeEncoder} wrote. */
final class TypeDecoder {
    private static final Type.Kind[] KINDS = Type.Kind.values();
    private static final FloatFormat[] FORMATS = FloatFormat.values();

    private final Source source;
    private final Types table;
    private final List<Type> types = new ArrayList<>();
    private final List<AttributeSet> sets = new ArrayList<>();
    private final List<CallSite> sites = new ArrayList<>();

    TypeDecoder(Source source, Types table) {
        this.source = source;
        this.table = table;
    }

    void identifiedStructs() {
        List<StructType> structs = source.list(() -> table.newStruct(source.optionalString()));
        types.addAll(structs);
        for (StructType struct : structs) {
            if (!source.flag()) {
                struct.setBody(source.list(this::type), source.flag());
            }
        }
    }

    Type type() {
        int index = source.count();
        if (index != Tags.NEW) {
            return types.get(index - 1);
        }
        Type type = spelled();
        types.add(type);
        return type;
    }

    private Type spelled() {
        return switch (source.choice(KINDS)) {
            case VOID -> table.voidType();
            case LABEL -> table.label();
            case METADATA -> table.metadata();
            case TOKEN -> table.token();
            case X86_AMX -> table.x86Amx();
            case INT -> table.integer(source.count());
            case FLOAT -> table.floating(source.choice(FORMATS));
            case POINTER -> table.pointer(source.count());
            case VECTOR -> table.vector(type(), source.count(), source.flag());
            case ARRAY -> table.array(type(), source.number());
            case STRUCT -> table.struct(source.list(this::type), source.flag());
            case FUNCTION -> table.function(type(), source.list(this::type), source.flag());
            case TARGET -> table.target(source.string(), source.list(this::type), source.list(source::count));
        };
    }

    AttributeSet attributeSet() {
        return source.shared(sets, () -> AttributeSet.of(source.list(this::attribute)));
    }

    private Attribute attribute() {
        return new Attribute(source.string(), source.flag(), source.string(), source.flag() ? type() : null);
    }

    Attributes attributes() {
        return new Attributes(attributeSet(), attributeSet(), source.list(this::attributeSet));
    }

    CallSite callSite() {
        return source.shared(sites, this::spelledSite);
    }

    private CallSite spelledSite() {
        FunctionType type = (FunctionType) type();
        int convention = source.count();
        Attributes attributes = attributes();
        List<CallSite.Bundle> bundles = source.list(() -> new CallSite.Bundle(source.string(), source.count()));
        return new CallSite(type, convention, attributes, List.copyOf(bundles));
    }
}
