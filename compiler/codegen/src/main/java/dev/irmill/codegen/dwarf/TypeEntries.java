package dev.irmill.codegen.dwarf;

import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.schema.DwarfNames;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes types, with their members, bounds and template parameters. */
final class TypeEntries {
    private static final int PASS_BY_REFERENCE = 4;
    private static final int PASS_BY_VALUE = 5;
    private static final int VIRTUAL = 1;
    private static final int DUP = 0x12;

    private final Entries entries;

    TypeEntries(Entries entries) {
        this.entries = entries;
    }

    void describeBasic(MetadataNode type, Entry entry) {
        entry.text(At.NAME, type.textField("name"));
        if (entry.tag == Tags.BASE_TYPE) {
            entry.number(At.ENCODING, DwarfNames.ENCODINGS.numberOf(type.field("encoding")));
            entry.number(At.BYTE_SIZE, bytes(type.numberField("size")));
        }
    }

    private static long bytes(long bits) {
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }

    void describeDerived(MetadataNode type, Entry entry) {
        entries.declare(entry, type).reference(At.TYPE, entries.of(type, "baseType"));
        entry.unlessZero(At.ACCESSIBILITY, Fields.accessibility(type));
        entry.flag(At.ARTIFICIAL, Fields.has(type, "Artificial"));
        entry.unlessZero(At.ALIGNMENT, bytes(type.numberField("align")));
        if (Fields.has(type, "StaticMember")) {
            entry.flag(At.EXTERNAL, true).flag(At.DECLARATION, true);
            constant(entry, At.CONST_VALUE, type.field("extraData"), type.nodeField("baseType"));
        } else if (entry.tag == Tags.MEMBER || entry.tag == Tags.INHERITANCE) {
            placeMember(type, entry);
        } else if (entry.tag == Tags.PTR_TO_MEMBER_TYPE) {
            entry.reference(At.CONTAINING_TYPE, entries.of(type, "extraData"));
        }
    }

    private static void constant(Entry entry, At name, Metadata field, @Nullable MetadataNode type) {
        BigInteger number = Fields.number(field, Fields.isSigned(type));
        if (number != null) {
            entry.constant(name, number);
        }
    }

    private static void placeMember(MetadataNode member, Entry entry) {
        long offset = member.numberField("offset");
        if (entry.tag == Tags.INHERITANCE && Fields.has(member, "Virtual")) {
            // The distance to a virtual base stands so many bytes before the place that the object's first word names.
            Location.Builder base = new Location.Builder()
                    .operation(DUP)
                    .operation(Expression.DEREF)
                    .number(offset);
            base.operation(Expression.MINUS).operation(Expression.DEREF).operation(Expression.PLUS);
            entry.location(At.DATA_MEMBER_LOCATION, base.build()).number(At.VIRTUALITY, VIRTUAL);
        } else if (Fields.has(member, "BitField")) {
            entry.number(At.BIT_SIZE, member.numberField("size")).number(At.DATA_BIT_OFFSET, offset);
        } else {
            entry.number(At.DATA_MEMBER_LOCATION, offset / Byte.SIZE);
        }
    }

    void describeComposite(MetadataNode type, Entry entry) {
        boolean isDeclaration = Fields.has(type, "FwdDecl");
        boolean isVector = Fields.has(type, "Vector");
        entries.declare(entry, type).reference(At.TYPE, entries.of(type, "baseType"));
        entry.flag(At.DECLARATION, isDeclaration).flag(At.GNU_VECTOR, isVector);
        boolean isSized = entry.tag == Tags.ARRAY_TYPE ? isVector : entry.tag != Tags.VARIANT_PART;
        if (isSized && (!isDeclaration || entry.tag == Tags.ENUMERATION_TYPE)) {
            entry.number(At.BYTE_SIZE, bytes(type.numberField("size")));
            entry.unlessZero(At.ALIGNMENT, bytes(type.numberField("align")));
        }
        entry.flag(At.ENUM_CLASS, Fields.has(type, "EnumClass"))
                .flag(At.EXPORT_SYMBOLS, Fields.has(type, "ExportSymbols"));
        entry.unlessZero(At.CALLING_CONVENTION, conventionOf(type));
        entry.reference(At.CONTAINING_TYPE, entries.of(type, "vtableHolder"));
        MetadataNode discriminant = type.nodeField("discriminator");
        if (discriminant != null) {
            entry.reference(At.DISCR, entries.within(entry, discriminant));
        }
        int rank = 0;
        for (MetadataNode element : Fields.list(type, "elements")) {
            Entry child =
                    entry.tag == Tags.VARIANT_PART ? variant(entry, element, discriminant) : element(entry, element);
            child.rank = rank++;
        }
        addTemplateParameters(Fields.list(type, "templateParams"), entry);
    }

    private static int conventionOf(MetadataNode type) {
        if (Fields.has(type, "TypePassByReference")) {
            return PASS_BY_REFERENCE;
        }
        return Fields.has(type, "TypePassByValue") ? PASS_BY_VALUE : 0;
    }

    /** Bounds and enumerators are shared between types, so each use gets an entry. */
    private Entry element(Entry owner, MetadataNode element) {
        if (element.kind().equals("DIEnumerator")) {
            Entry enumerator = owner.add(new Entry(Tags.ENUMERATOR)).text(At.NAME, element.textField("name"));
            constant(enumerator, At.CONST_VALUE, element.field("value"), null);
            return enumerator;
        }
        if (element.kind().endsWith("Subrange")) {
            Entry range = owner.add(new Entry(Tags.SUBRANGE_TYPE));
            describeBounds(element, range);
            return range;
        }
        return element.kind().equals("DISubprogram") ? entries.of(element) : entries.within(owner, element);
    }

    /** A count of -1 says that it is not known. That of a variable-length array is in a variable. */
    void describeBounds(MetadataNode range, Entry entry) {
        bound(entry, At.LOWER_BOUND, range.field("lowerBound"));
        bound(entry, At.UPPER_BOUND, range.field("upperBound"));
        if (!BigInteger.ONE.negate().equals(Fields.number(range.field("count"), true))) {
            bound(entry, At.COUNT, range.field("count"));
        }
    }

    private void bound(Entry entry, At name, Metadata bound) {
        BigInteger number = Fields.number(bound, true);
        if (number != null) {
            entry.constant(name, number);
        } else if (bound instanceof MetadataNode variable && variable.kind().endsWith("Variable")) {
            entry.reference(name, entries.of(variable));
        }
    }

    /** One case of a Rust enum. That without a value is taken when no other is. */
    private Entry variant(Entry part, MetadataNode member, @Nullable MetadataNode discriminant) {
        Entry variant = part.add(new Entry(Tags.VARIANT));
        constant(variant, At.DISCR_VALUE, member.field("extraData"), discriminant);
        entries.within(variant, member);
        return variant;
    }

    void addTemplateParameters(List<MetadataNode> parameters, Entry owner) {
        addTemplateParameters(parameters, owner, true);
    }

    private void addTemplateParameters(List<MetadataNode> parameters, Entry owner, boolean withPacks) {
        for (MetadataNode parameter : parameters) {
            boolean isType = parameter.kind().equals("DITemplateTypeParameter");
            int tag = isType ? Tags.TEMPLATE_TYPE_PARAMETER : Fields.tagOf(parameter, Tags.TEMPLATE_VALUE_PARAMETER);
            Entry entry = owner.add(new Entry(tag)).text(At.NAME, parameter.textField("name"));
            entry.reference(At.TYPE, entries.of(parameter, "type"));
            entry.text(At.GNU_TEMPLATE_NAME, parameter.textField("value"));
            constant(entry, At.CONST_VALUE, parameter.field("value"), parameter.nodeField("type"));
            if (withPacks) {
                addTemplateParameters(Fields.list(parameter, "value"), entry, false);
            }
        }
    }

    /** Gives a function or its type the result, and with {@code listed} the parameters too. */
    void describeSignature(@Nullable MetadataNode type, Entry entry, boolean listed) {
        MetadataNode list = type == null ? null : type.nodeField("types");
        if (type == null || list == null) {
            return;
        }
        MetadataNode result = list.nodeAt(0);
        entry.reference(At.TYPE, result == null ? null : entries.of(result));
        entry.flag(At.REFERENCE, Fields.has(type, "LValueReference"));
        entry.flag(At.RVALUE_REFERENCE, Fields.has(type, "RValueReference"));
        for (int i = 1; listed && i < list.operands().size(); i++) {
            MetadataNode parameter = list.nodeAt(i);
            if (parameter != null) {
                Entry formal = entry.add(new Entry(Tags.FORMAL_PARAMETER)).reference(At.TYPE, entries.of(parameter));
                formal.flag(At.ARTIFICIAL, Fields.has(parameter, "Artificial")).rank = i;
            }
        }
        addEllipsis(type, entry);
    }

    static void addEllipsis(@Nullable MetadataNode type, Entry entry) {
        MetadataNode list = type == null ? null : type.nodeField("types");
        int last = list == null ? 0 : list.operands().size() - 1;
        if (list != null && last > 0 && list.nodeAt(last) == null) {
            entry.add(new Entry(Tags.UNSPECIFIED_PARAMETERS)).rank = Entry.LAST - 1;
        }
    }
}
