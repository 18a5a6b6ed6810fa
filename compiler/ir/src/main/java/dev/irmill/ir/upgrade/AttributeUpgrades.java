package dev.irmill.ir.upgrade;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.schema.AttributeArguments;
import dev.irmill.ir.schema.AttributeKind;
import java.util.ArrayList;
import java.util.List;

/** Builds attribute sets, with {@code memory} and {@code captures} in place of the keywords that they replaced. */
public final class AttributeUpgrades {
    private static final int ALL_MEMORY = MemoryEffects.READ_WRITE * AttributeArguments.EVERY_LOCATION;
    private static final int ARGUMENT_MEMORY = MemoryEffects.READ_WRITE;
    private static final int INACCESSIBLE_MEMORY = MemoryEffects.READ_WRITE << 2;

    private AttributeUpgrades() {}

    public static AttributeSet ofFunction(List<Attribute> attributes) {
        List<Attribute> kept = new ArrayList<>(attributes.size());
        int memory = ALL_MEMORY;
        for (Attribute attribute : attributes) {
            int allowed = attribute.quoted() ? ALL_MEMORY : memoryAllowedBy(attribute.name());
            if (allowed == ALL_MEMORY) {
                kept.add(attribute);
            }
            memory &= allowed;
        }
        if (memory != ALL_MEMORY) {
            kept.add(Attribute.of(Attr.MEMORY, AttributeArguments.memory(memory)));
        }
        return AttributeSet.of(kept);
    }

    /** For a parameter or a result. */
    public static AttributeSet ofValue(List<Attribute> attributes) {
        List<Attribute> kept = new ArrayList<>(attributes.size());
        for (Attribute attribute : attributes) {
            boolean old = AttributeKind.of(attribute) == AttributeKind.NOCAPTURE;
            kept.add(old ? Attribute.of(Attr.CAPTURES, "none") : attribute);
        }
        return AttributeSet.of(kept);
    }

    private static int memoryAllowedBy(String keyword) {
        return switch (keyword) {
            case "readnone" -> 0;
            case "readonly" -> MemoryEffects.READ * AttributeArguments.EVERY_LOCATION;
            case "writeonly" -> MemoryEffects.WRITE * AttributeArguments.EVERY_LOCATION;
            case "argmemonly" -> ARGUMENT_MEMORY;
            case "inaccessiblememonly" -> INACCESSIBLE_MEMORY;
            case "inaccessiblemem_or_argmemonly" -> ARGUMENT_MEMORY | INACCESSIBLE_MEMORY;
            default -> ALL_MEMORY;
        };
    }
}
