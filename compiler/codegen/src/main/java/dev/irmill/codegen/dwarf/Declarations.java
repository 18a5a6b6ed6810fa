package dev.irmill.codegen.dwarf;

import dev.irmill.ir.MetadataNode;
import java.util.Set;

/** Describes each node's entry as the source declares it. Addresses and locations are others' to add. */
final class Declarations {
    private static final int INLINED = 1;

    private final Entries entries;
    private final TypeEntries types;
    private final Set<MetadataNode> concrete;

    /** @param concrete the functions whose entries have code. Any other definition is an abstract one */
    Declarations(Entries entries, Set<MetadataNode> concrete) {
        this.entries = entries;
        this.types = new TypeEntries(entries);
        this.concrete = concrete;
    }

    void describe(MetadataNode node, Entry entry) {
        switch (node.kind()) {
            case "DIBasicType", "DIFixedPointType" -> types.describeBasic(node, entry);
            case "DIDerivedType" -> types.describeDerived(node, entry);
            case "DICompositeType" -> types.describeComposite(node, entry);
            case "DISubrangeType" -> {
                entries.declare(entry, node).reference(At.TYPE, entries.of(node, "baseType"));
                types.describeBounds(node, entry);
            }
            case "DISubroutineType" -> types.describeSignature(node, entry.flag(At.PROTOTYPED, true), true);
            case "DISubprogram" -> describeFunction(node, entry);
            case "DILocalVariable" -> describeLocal(node, entry);
            case "DIGlobalVariable" -> describeGlobal(node, entry);
            case "DIImportedEntity" -> entries.declare(entry, node).reference(At.IMPORT, entries.of(node, "entity"));
            case "DILexicalBlock" -> {}
            default -> entries.declare(entry, node).flag(At.EXPORT_SYMBOLS, Fields.isTrue(node, "exportSymbols"));
        }
    }

    private void describeFunction(MetadataNode function, Entry entry) {
        MetadataNode declaration = function.nodeField("declaration");
        boolean isDefinition = Fields.isDefinition(function) || concrete.contains(function);
        String linkageName = function.textField("linkageName");
        if (declaration == null || !declaration.textField("linkageName").equals(linkageName)) {
            entry.text(At.LINKAGE_NAME, linkageName);
        }
        entries.declare(entry, function).reference(At.SPECIFICATION, entries.of(function, "declaration"));
        types.describeSignature(function.nodeField("type"), entry, !isDefinition);
        types.addTemplateParameters(Fields.list(function, "templateParams"), entry);
        if (declaration == null) {
            describeProperties(function, entry);
        }
        entry.flag(At.DECLARATION, !isDefinition);
        boolean isAbstract = isDefinition && !concrete.contains(function);
        entry.unlessZero(At.INLINE, isAbstract ? INLINED : 0);
        for (MetadataNode retained : Fields.list(function, "retainedNodes")) {
            boolean isVariable = retained.kind().equals("DILocalVariable");
            if (isVariable ? isAbstract : isDeclaredAlways(retained)) {
                entries.of(retained);
            }
        }
    }

    /** An import of what was removed names nothing. */
    static boolean isDeclaredAlways(MetadataNode node) {
        return node.kind().endsWith("Type")
                || (node.kind().equals("DIImportedEntity") && node.nodeField("entity") != null);
    }

    private void describeProperties(MetadataNode function, Entry entry) {
        entry.flag(At.EXTERNAL, !Fields.subprogramHas(function, "LocalToUnit") && !Fields.isTrue(function, "isLocal"));
        entry.flag(At.PROTOTYPED, Fields.has(function, "Prototyped"));
        entry.flag(At.ARTIFICIAL, Fields.has(function, "Artificial"))
                .flag(At.EXPLICIT, Fields.has(function, "Explicit"));
        entry.flag(At.NORETURN, Fields.has(function, "NoReturn"))
                .flag(At.DELETED, Fields.subprogramHas(function, "Deleted"));
        entry.flag(At.MAIN_SUBPROGRAM, Fields.subprogramHas(function, "MainSubprogram"));
        entry.unlessZero(At.ACCESSIBILITY, Fields.accessibility(function));
        int virtuality =
                Fields.subprogramHas(function, "Virtual") ? 1 : Fields.subprogramHas(function, "PureVirtual") ? 2 : 0;
        if (virtuality != 0) {
            Location slot = new Location.Builder()
                    .number(function.numberField("virtualIndex"))
                    .build();
            entry.number(At.VIRTUALITY, virtuality).location(At.VTABLE_ELEM_LOCATION, slot);
            entry.reference(At.CONTAINING_TYPE, entries.of(function, "containingType"));
        }
    }

    private void describeLocal(MetadataNode variable, Entry entry) {
        entries.declare(entry, variable).reference(At.TYPE, entries.of(variable, "type"));
        entry.flag(At.ARTIFICIAL, Fields.has(variable, "Artificial"));
        entry.rank = rankOf(variable);
        MetadataNode scope = variable.nodeField("scope");
        if (scope != null && entry.rank == 1 && Fields.has(variable, "ObjectPointer")) {
            Entry function = entries.of(scope);
            if (function.attributes.stream().noneMatch(attribute -> attribute.name() == At.OBJECT_POINTER)) {
                function.reference(At.OBJECT_POINTER, entry);
            }
        }
    }

    /** Parameters come first, in their order. */
    static int rankOf(MetadataNode variable) {
        return variable.numberField("arg") > 0 ? (int) variable.numberField("arg") : Entry.LAST;
    }

    private void describeGlobal(MetadataNode variable, Entry entry) {
        entry.text(At.LINKAGE_NAME, variable.textField("linkageName")).reference(At.TYPE, entries.of(variable, "type"));
        if (variable.nodeField("declaration") != null) {
            entry.reference(At.SPECIFICATION, entries.of(variable, "declaration"));
        } else {
            entries.declare(entry, variable).flag(At.EXTERNAL, !Fields.isTrue(variable, "isLocal"));
        }
        boolean saysWhich = variable.fieldNames().contains("isDefinition");
        entry.flag(At.DECLARATION, saysWhich && !Fields.isTrue(variable, "isDefinition"));
        types.addTemplateParameters(Fields.list(variable, "templateParams"), entry);
    }
}
