package dev.irmill.ir.bitcode;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.FieldNames;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.schema.DebugSchema;
import dev.irmill.ir.schema.DwarfNames;
import dev.irmill.ir.schema.NumberLiterals;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of debug information into nodes with the fields that their text has.
 *
 * <p>Most records are a word of marks, of which the lowest says {@code distinct}, and then one number for each field.
 * The table gives each code's kind of node and its fields in their order. Later versions of LLVM have added fields at
 * the end only. A field that is null or zero is left out, unless it has a {@code !}.
 */
final class DebugNodeReader {
    private static final String TABLE = """
            7 DILocation line:number! column:number scope:direct inlinedAt isImplicitCode:bool atomGroup:number \
            atomRank:number
            12 GenericDINode tag:tag _:skip header:text
            13 DISubrange count:bound lowerBound:bound upperBound:bound stride:bound
            14 DIEnumerator
            15 DIBasicType tag:tag name:text size:size align:number encoding:encoding flags:flags \
            num_extra_inhabitants:number dataSize:number
            16 DIFile filename:text! directory:text! checksumkind:checksum checksum:text source:text
            17 DIDerivedType tag:tag name:text file line:number scope baseType! size:size align:number offset:size \
            flags:flags extraData dwarfAddressSpace:from_one annotations
            18 DICompositeType tag:tag name:text file line:number scope baseType size:size align:number offset:size \
            flags:flags elements runtimeLang:language vtableHolder templateParams identifier:text discriminator \
            dataLocation associated allocated rank:bound annotations num_extra_inhabitants:number specification \
            enumKind:unless_all_ones bitStride
            19 DISubroutineType flags:flags types! cc:number
            20 DICompileUnit language:language! file! producer:text isOptimized:bool! flags:text runtimeVersion:number! \
            splitDebugFilename:text emissionKind:emission enums retainedTypes _:skip globals imports dwoId:number \
            macros splitDebugInlining:bool! debugInfoForProfiling:bool nameTableKind:name_table rangesBaseAddress:bool \
            sysroot:text sdk:text sourceLanguageVersion:number
            21 DISubprogram scope! name:text linkageName:text file line:number type scopeLine:number containingType \
            spFlags:subprogram_flags virtualIndex:number flags:flags unit templateParams declaration retainedNodes \
            thisAdjustment:signed thrownTypes annotations targetFuncName:text keyInstructions:bool
            22 DILexicalBlock scope! file line:number column:number
            23 DILexicalBlockFile scope! file discriminator:number!
            24 DINamespace scope! name:text
            25 DITemplateTypeParameter name:text type! defaulted:bool
            26 DITemplateValueParameter tag:tag name:text type defaulted:bool value!
            27 DIGlobalVariable scope name:text linkageName:text file line:number type isLocal:bool! isDefinition:bool! \
            declaration templateParams align:number annotations
            28 DILocalVariable scope! name:text file line:number type arg:number flags:flags align:number annotations
            29 DIExpression
            30 DIObjCProperty name:text file line:number setter:text getter:text attributes:number type
            31 DIImportedEntity tag:tag scope! entity line:number name:text file elements
            32 DIModule file scope! name:text! configMacros:text includePath:text apinotes:text line:number isDecl:bool
            33 DIMacro type:number! line:number name:text! value:text
            34 DIMacroFile type:number! line:number file! nodes
            37 DIGlobalVariableExpression var! expr!
            40 DILabel scope! name:text! file! line:number! column:number coroSuspendIdx:unless_all_ones
            41 DIStringType tag:tag name:text stringLength stringLengthExpression stringLocationExpression size:size \
            align:number encoding:encoding
            44 DICommonBlock scope! declaration name:text file line:number
            45 DIGenericSubrange count lowerBound upperBound stride
            47 DIAssignID
            48 DISubrangeType name:text file line:number scope size:size align:number flags:flags baseType \
            lowerBound:bound upperBound:bound stride:bound bias:bound
            49 DIFixedPointType tag:tag name:text size:size align:number encoding:encoding flags:flags kind:fixed_point \
            factor:signed
            """;

    /** How a field's number is to be read. */
    private enum Form {
        /** Any metadata, counted from 1. */
        OPERAND,
        /** Any metadata, counted from 0. */
        DIRECT,
        TEXT,
        /** Metadata; a constant is written as a plain signed number. */
        BOUND,
        /** A number; from LLVM 21 on, by a mark, metadata that may hold one. */
        SIZE,
        NUMBER,
        SIGNED,
        FROM_ONE,
        UNLESS_ALL_ONES,
        BOOL,
        TAG,
        ENCODING,
        LANGUAGE,
        CHECKSUM,
        EMISSION,
        NAME_TABLE,
        FIXED_POINT,
        FLAGS,
        SUBPROGRAM_FLAGS,
        SKIP
    }

    private record Field(String name, Form form, boolean always) {}

    private record Layout(String kind, List<Field> fields) {}

    private static final int LOCATION = 7;
    private static final long LOW_HALF = 0xFFFF_FFFFL;
    private static final Metadata TRUE = new Metadata.Literal("true");
    private static final Metadata FALSE = new Metadata.Literal("false");
    private static final Map<Integer, Layout> LAYOUTS = new HashMap<>();

    static {
        for (String line : TABLE.strip().split("\n", -1)) {
            String[] words = line.split(" ", -1);
            List<Field> fields = new ArrayList<>();
            for (int i = 2; i < words.length; i++) {
                String[] parts = words[i].replace("!", "").split(":", -1);
                Form form = parts.length == 1 ? Form.OPERAND : Form.valueOf(parts[1].toUpperCase(Locale.ROOT));
                fields.add(new Field(parts[0], form, words[i].endsWith("!")));
            }
            LAYOUTS.put(Integer.valueOf(words[0]), new Layout(words[1], fields));
        }
    }

    private final MetadataTable metadata;
    private final NumberLiterals numbers = new NumberLiterals();
    private final Map<List<String>, List<String>> sharedNames = new HashMap<>();

    // The node that is being read.
    private final List<String> names = new ArrayList<>();
    private final List<Metadata> operands = new ArrayList<>();

    DebugNodeReader(MetadataTable metadata) {
        this.metadata = metadata;
    }

    void read(MetadataNode node, Fields fields) {
        Layout layout = LAYOUTS.get(fields.code);
        if (layout == null) {
            throw fields.unknown("metadata");
        }
        long marks = fields.take();
        boolean sizeIsMetadata = (marks & (layout.kind().equals("DICompositeType") ? 4 : 2)) != 0;
        takeFields(layout, fields, sizeIsMetadata, false);
        takeRest(layout.kind(), marks, fields);
        define(node, layout.kind(), (marks & 1) != 0 && !layout.kind().equals("DIExpression"));
    }

    /** Reads an instruction's location: a {@code DILocation} with no marks, whose scope counts from 1. */
    MetadataNode readLocation(Fields fields) {
        Layout layout = Objects.requireNonNull(LAYOUTS.get(LOCATION));
        takeFields(layout, fields, false, true);
        return define(new MetadataNode(), layout.kind(), false);
    }

    private MetadataNode define(MetadataNode node, String kind, boolean distinct) {
        List<String> shared = sharedNames.get(names);
        if (shared == null) {
            shared = FieldNames.of(names);
            sharedNames.put(shared, shared);
        }
        String missing = Objects.requireNonNull(DebugSchema.of(kind)).firstMissing(shared);
        if (missing != null) {
            throw Bits.malformed("a " + kind + " lacks its field '" + missing + "'");
        }
        if (!distinct && DebugSchema.mustBeDistinct(kind)) {
            throw Bits.malformed("a " + kind + " must be distinct");
        }
        return node.define(kind, distinct, shared, operands);
    }

    private void takeFields(Layout layout, Fields fields, boolean sizeIsMetadata, boolean inFunction) {
        names.clear();
        operands.clear();
        for (int i = 0; i < layout.fields().size() && fields.hasMore(); i++) {
            Field field = layout.fields().get(i);
            long number = fields.take();
            if (field.form() == Form.LANGUAGE && number < 0) {
                put("sourceLanguageName", numbers.of(number & 0xFFFF));
            } else if (field.form() == Form.SIZE && sizeIsMetadata) {
                put(field.name(), number == 0 ? null : unwrap(metadata.operand(number), false));
            } else if (field.form() == Form.DIRECT) {
                put(field.name(), inFunction ? metadata.node(number - 1) : metadata.operand(number + 1));
            } else {
                put(field.name(), valueOf(field, number));
            }
        }
    }

    private void put(String name, @Nullable Metadata value) {
        if (value != null) {
            names.add(name);
            operands.add(value);
        }
    }

    /** Returns null to leave the field out. */
    private @Nullable Metadata valueOf(Field field, long number) {
        boolean empty = number == 0 && !field.always();
        return switch (field.form()) {
            case OPERAND, DIRECT -> empty ? null : metadata.operand(number);
            case TEXT -> empty ? null : text(number);
            case BOUND -> empty ? null : unwrap(metadata.operand(number), true);
            case NUMBER, SIZE -> empty ? null : numbers.of(fit(field.name(), number));
            case SIGNED -> empty ? null : new Metadata.Literal(Integer.toString((int) number));
            case FROM_ONE -> empty ? null : numbers.of((number - 1) & LOW_HALF);
            case UNLESS_ALL_ONES -> (int) number == -1 ? null : numbers.of(number & LOW_HALF);
            case BOOL -> empty ? null : number == 0 ? FALSE : TRUE;
            case TAG -> DwarfNames.TAGS.spell(number & 0xFFFF);
            case ENCODING -> empty ? null : DwarfNames.ENCODINGS.spell(number & 0xFF);
            case LANGUAGE -> empty ? null : DwarfNames.LANGUAGES.spell(number & 0xFFFF);
            case CHECKSUM -> empty ? null : DwarfNames.CHECKSUMS.spell(number & 3);
            case EMISSION -> DwarfNames.EMISSION_KINDS.spell(number & 3);
            case NAME_TABLE -> empty ? null : DwarfNames.NAME_TABLES.spell(number & 3);
            case FIXED_POINT -> DwarfNames.FIXED_POINT_KINDS.spell(number & 3);
            case FLAGS -> empty ? null : DwarfNames.FLAGS.spellFlags(number & LOW_HALF);
            case SUBPROGRAM_FLAGS -> DwarfNames.SUBPROGRAM_FLAGS.spellFlags(number & LOW_HALF);
            case SKIP -> null;
        };
    }

    private static long fit(String field, long number) {
        int bits = DebugSchema.unsignedBits(field);
        return bits == 0 ? number : number & (-1L >>> (Long.SIZE - bits));
    }

    private Metadata text(long number) {
        Metadata text = number == 0 ? new Metadata.Text("") : metadata.get(number - 1);
        if (!(text instanceof Metadata.Text)) {
            throw Bits.malformed("a field of debug information needs a string");
        }
        return text;
    }

    private static Metadata unwrap(Metadata operand, boolean signed) {
        if (operand instanceof Metadata.Wrapped wrapped
                && wrapped.value() instanceof ConstantInt number
                && number.width() <= Long.SIZE) {
            return new Metadata.Literal(
                    signed ? Long.toString(number.signed()) : Long.toUnsignedString(number.unsigned()));
        }
        return operand;
    }

    /** Takes what a table cannot describe. */
    private void takeRest(String kind, long marks, Fields fields) {
        boolean marked = (marks & 2) != 0;
        switch (kind) {
            case "DINamespace" -> put("exportSymbols", marked ? TRUE : null);
            case "DILabel" -> put("isArtificial", marked ? TRUE : null);
            case "DIExpression" -> takeOperations(fields);
            case "DIDerivedType" -> takePointerAuthentication(fields.takeOrZero());
            case "GenericDINode" ->
                put("operands", fields.hasMore() ? MetadataNode.tuple(metadata.takeOperands(fields)) : null);
            case "DIEnumerator" -> {
                long width = fields.take();
                put("name", text(fields.take()));
                put("value", takeInteger(fields, width, fields.left(), !marked));
                put("isUnsigned", marked ? TRUE : null);
            }
            case "DIFixedPointType" -> {
                for (String part : List.of("numerator", "denominator")) {
                    long size = fields.take();
                    Metadata.Literal value = takeInteger(fields, size & LOW_HALF, size >>> Integer.SIZE, true);
                    put(part, value.spelling().equals("0") ? null : value);
                }
            }
            default -> {}
        }
    }

    private static Metadata.Literal takeInteger(Fields fields, long width, long words, boolean signed) {
        BigInteger value = fields.takeWide(Fields.index(words, 1 << 10, "count of words"));
        boolean negative = signed && width > 0 && value.bitLength() == width;
        return new Metadata.Literal(
                (negative ? value.subtract(BigInteger.ONE.shiftLeft((int) width)) : value).toString());
    }

    private void takePointerAuthentication(long bits) {
        if (bits != 0) {
            int alignment = names.indexOf("align");
            if (alignment >= 0) {
                names.remove(alignment);
                operands.remove(alignment);
            }
            put("ptrAuthKey", numbers.of(bits & 0xF));
            put("ptrAuthIsAddressDiscriminated", (bits >>> 4 & 1) != 0 ? TRUE : FALSE);
            put("ptrAuthExtraDiscriminator", numbers.of(bits >>> 5 & 0xFFFF));
            put("ptrAuthIsaPointer", (bits >>> 21 & 1) != 0 ? TRUE : FALSE);
            put("ptrAuthAuthenticatesNullValues", (bits >>> 22 & 1) != 0 ? TRUE : FALSE);
        }
    }

    /** From the first operation that has no name here, all is numbers, since its arguments cannot be told from it. */
    private void takeOperations(Fields fields) {
        boolean known = true;
        while (known && fields.hasMore()) {
            known = false;
            for (int count = 0; count < DwarfNames.OPERATIONS.size() && count < fields.left() && !known; count++) {
                DwarfNames.Table table = DwarfNames.OPERATIONS.get(count);
                known = table.keywords().containsKey(fields.peek());
                for (int i = 0; known && i <= count; i++) {
                    operands.add(i == 0 ? table.spell(fields.take()) : numbers.of(fields.take()));
                }
            }
        }
        while (fields.hasMore()) {
            operands.add(numbers.of(fields.take()));
        }
    }
}
