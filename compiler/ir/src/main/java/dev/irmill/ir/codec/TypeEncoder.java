package dev.irmill.ir.codec;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.IntType;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.TargetType;
import dev.irmill.ir.Type;
import dev.irmill.ir.VectorType;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Encodes types, attributes and call sites. */
final class TypeEncoder {
    private final Sink sink;
    private final IdentityHashMap<Type, Integer> types = new IdentityHashMap<>();
    private final Map<AttributeSet, Integer> sets = new HashMap<>();
    private final Map<CallSite, Integer> sites = new HashMap<>();

    TypeEncoder(Sink sink) {
        this.sink = sink;
    }

    /** These come first in the table, so that they keep their order. */
    void identifiedStructs(List<StructType> structs) {
        sink.number(structs.size());
        for (StructType struct : structs) {
            sink.optionalString(struct.name());
            types.put(struct, types.size());
        }
        for (StructType struct : structs) {
            sink.flag(struct.isOpaque());
            if (!struct.isOpaque()) {
                list(struct.fields());
                sink.flag(struct.isPacked());
            }
        }
    }

    @SuppressWarnings("IdentityHashMapUsage")
    void type(Type type) {
        if (sink.isNew(types, type)) {
            spell(type);
            types.put(type, types.size());
        }
    }

    private void spell(Type type) {
        sink.choice(type.kind());
        if (type instanceof IntType integer) {
            sink.number(integer.width());
        } else if (type instanceof FloatType floating) {
            sink.choice(floating.format());
        } else if (type instanceof PointerType pointer) {
            sink.number(pointer.addressSpace());
        } else if (type instanceof VectorType vector) {
            type(vector.element());
            sink.number(vector.length());
            sink.flag(vector.isScalable());
        } else if (type instanceof ArrayType array) {
            type(array.element());
            sink.number(array.length());
        } else if (type instanceof StructType struct) {
            list(struct.fields());
            sink.flag(struct.isPacked());
        } else if (type instanceof FunctionType function) {
            type(function.result());
            list(function.parameters());
            sink.flag(function.isVarArgs());
        } else if (type instanceof TargetType target) {
            sink.string(target.name());
            list(target.typeParameters());
            sink.number(target.intParameters().size());
            target.intParameters().forEach(sink::number);
        }
    }

    private void list(List<Type> list) {
        sink.number(list.size());
        list.forEach(this::type);
    }

    void attributeSet(AttributeSet set) {
        if (!sink.isNew(sets, set)) {
            return;
        }
        sink.number(set.list().size());
        for (Attribute attribute : set.list()) {
            Type type = attribute.type();
            sink.string(attribute.name());
            sink.flag(attribute.quoted());
            sink.string(attribute.argument());
            sink.flag(type != null);
            if (type != null) {
                type(type);
            }
        }
        sets.put(set, sets.size());
    }

    void attributes(Attributes attributes) {
        attributeSet(attributes.function());
        attributeSet(attributes.result());
        sink.number(attributes.parameters().size());
        attributes.parameters().forEach(this::attributeSet);
    }

    void callSite(CallSite site) {
        if (!sink.isNew(sites, site)) {
            return;
        }
        type(site.type());
        sink.number(site.callingConvention());
        attributes(site.attributes());
        sink.number(site.bundles().size());
        for (CallSite.Bundle bundle : site.bundles()) {
            sink.string(bundle.tag());
            sink.number(bundle.operandCount());
        }
        sites.put(site, sites.size());
    }
}
