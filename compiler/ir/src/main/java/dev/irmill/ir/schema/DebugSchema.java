package dev.irmill.ir.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The specialized metadata nodes of LLVM 22, and the fields that each has. */
public final class DebugSchema {
    /** A star marks a field that must be there. */
    private static final String TABLE = """
            DIExpression:
            DIArgList:
            DIAssignID:
            DILocation: line column scope* inlinedAt isImplicitCode atomGroup atomRank
            GenericDINode: tag* header operands
            DISubrange: count lowerBound upperBound stride
            DIGenericSubrange: count lowerBound upperBound stride
            DIEnumerator: name* value* isUnsigned
            DIBasicType: tag name size align encoding num_extra_inhabitants dataSize flags
            DIFixedPointType: tag name size align encoding flags kind factor numerator denominator
            DIStringType: tag name stringLength stringLengthExpression stringLocationExpression size align encoding
            DISubrangeType: name file line scope baseType size align flags lowerBound upperBound stride bias
            DIDerivedType: tag* name file line scope baseType* size align offset flags extraData dwarfAddressSpace \
            annotations ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer \
            ptrAuthAuthenticatesNullValues
            DICompositeType: tag* name file line scope baseType size align offset flags elements runtimeLang enumKind \
            vtableHolder templateParams identifier discriminator dataLocation associated allocated rank annotations \
            num_extra_inhabitants specification bitStride
            DISubroutineType: flags cc types*
            DIFile: filename* directory* checksumkind checksum source
            DICompileUnit: file* language sourceLanguageName sourceLanguageVersion producer isOptimized flags \
            runtimeVersion splitDebugFilename emissionKind enums retainedTypes globals imports macros dwoId \
            splitDebugInlining debugInfoForProfiling nameTableKind rangesBaseAddress sysroot sdk
            DISubprogram: scope name linkageName file line type isLocal isDefinition scopeLine containingType \
            virtuality virtualIndex thisAdjustment flags spFlags isOptimized unit templateParams declaration \
            retainedNodes thrownTypes annotations targetFuncName keyInstructions
            DILexicalBlock: scope* file line column
            DILexicalBlockFile: scope* file discriminator*
            DICommonBlock: scope* declaration name file line
            DINamespace: scope* name exportSymbols
            DIMacro: type* line name* value
            DIMacroFile: type line file* nodes
            DIModule: scope* name* configMacros includePath apinotes file line isDecl
            DITemplateTypeParameter: name type* defaulted
            DITemplateValueParameter: tag name type defaulted value*
            DIGlobalVariable: name scope linkageName file line type isLocal isDefinition templateParams declaration \
            align annotations
            DILocalVariable: scope* name arg file line type flags align annotations
            DILabel: scope* name* file* line* column isArtificial coroSuspendIdx
            DIGlobalVariableExpression: var* expr*
            DIObjCProperty: name file line setter getter attributes type
            DIImportedEntity: tag* scope* entity file line name elements
            """;

    private static final Set<String> STRING_FIELDS = Set.of(("name linkageName filename directory checksum source "
                    + "producer flags splitDebugFilename sysroot sdk identifier configMacros includePath apinotes "
                    + "setter getter header targetFuncName")
            .split(" ", -1));

    private static final Map<String, DebugSchema> BY_KIND = new HashMap<>();

    static {
        for (String line : TABLE.strip().split("\n", -1)) {
            String[] words = line.replace(":", "").split(" ", -1);
            DebugSchema schema = new DebugSchema();
            for (int i = 1; i < words.length; i++) {
                String field = words[i].replace("*", "");
                schema.fields.add(field);
                if (words[i].endsWith("*")) {
                    schema.required.add(field);
                }
            }
            BY_KIND.put(words[0], schema);
        }
    }

    private final Set<String> fields = new HashSet<>();
    private final List<String> required = new ArrayList<>();

    private DebugSchema() {}

    public static @Nullable DebugSchema of(String kind) {
        return BY_KIND.get(kind);
    }

    public static boolean mustBeDistinct(String kind) {
        return kind.equals("DICompileUnit") || kind.equals("DIAssignID");
    }

    public boolean has(String field) {
        return fields.contains(field);
    }

    /** The first field that must be there and is not among these. */
    public @Nullable String firstMissing(List<String> given) {
        for (String field : required) {
            if (!given.contains(field)) {
                return field;
            }
        }
        return null;
    }

    /** Whether the field holds nothing but a string, which is then written with no {@code !}. */
    public static boolean holdsString(String kind, String field) {
        return STRING_FIELDS.contains(field) || (field.equals("value") && kind.equals("DIMacro"));
    }

    /** How many bits a number in this field may have; 0 if it may be of any size or sign. */
    public static int unsignedBits(String field) {
        return switch (field) {
            case "emissionKind", "nameTableKind" -> 2;
            case "tag", "language", "runtimeLang", "arg" -> Short.SIZE;
            case "line", "column", "scopeLine", "align", "discriminator", "dwarfAddressSpace" -> Integer.SIZE;
            case "size", "offset", "dwoId" -> Long.SIZE;
            default -> 0;
        };
    }
}
