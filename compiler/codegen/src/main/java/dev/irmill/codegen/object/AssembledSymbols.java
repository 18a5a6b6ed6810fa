package dev.irmill.codegen.object;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Completes the symbols that assembly names, once all code and data have their places in an ELF file. */
final class AssembledSymbols {
    private final Assembled assembled;
    private final Labels labels;
    private final Assembler out;
    private final Map<String, Assembled.Equal> pending = new HashMap<>();

    AssembledSymbols(Assembled assembled, Labels labels, Assembler out) {
        this.assembled = assembled;
        this.labels = labels;
        this.out = out;
    }

    void write() {
        for (Assembled.Symbol symbol : assembled.symbols()) {
            if (symbol.definition() instanceof Assembled.Equal equal) {
                pending.put(symbol.name(), equal);
            } else {
                complete(symbol);
            }
        }
        for (Assembled.Symbol symbol : assembled.symbols()) {
            if (symbol.definition() instanceof Assembled.Equal) {
                equate(symbol.name());
                complete(symbol);
            }
        }
        assembled.versions().forEach(this::addVersion);
    }

    private void complete(Assembled.Symbol symbol) {
        Label label = labels.named(symbol.name());
        label.size = Objects.requireNonNullElse(symbol.size(), label.size);
        if (symbol.definition() instanceof Assembled.Common common) {
            out.common(label, label.size, common.alignment());
        }
        if (label.section != null && label.section.has(Elf.SHF_TLS)) {
            label.type = Elf.STT_TLS;
        }
        if (label.isDefined() || symbol.binding() != null || symbol.visibility() != null) {
            out.declare(label);
        }
    }

    private void equate(String name) {
        Assembled.Equal equal = pending.remove(name);
        if (equal == null) {
            return;
        }
        Label label = labels.named(name);
        if (equal.base() == null) {
            label.absolute = true;
            label.value = equal.addend();
            return;
        }
        equate(equal.base());
        Label base = labels.named(equal.base());
        if (base.section != null) {
            out.equate(label, base, equal.addend());
            label.size = base.size;
            label.type = label.type == Elf.STT_NOTYPE || base.type == Elf.STT_GNU_IFUNC ? base.type : label.type;
        } else {
            label.standsFor = base;
            label.value = equal.addend();
            base.binding = equal.weak() && !base.listed && !base.isDefined() ? Elf.STB_WEAK : base.binding;
        }
    }

    /** A definition gains a second name. A reference gets another. */
    private void addVersion(Assembled.Version version) {
        Label label = labels.named(version.name());
        boolean defined = label.section != null || label.absolute;
        if (!defined && version.versioned().matches("[^@]*@@[^@]*")) {
            throw CompileException.invalid(
                    "the default version " + Names.display(version.versioned()) + " is not defined");
        }
        Label versioned = new Label(version.versioned().replace("@@@", defined ? "@@" : "@"));
        versioned.binding = label.binding;
        versioned.type = label.type;
        versioned.visibility = label.visibility;
        if (defined) {
            out.equate(versioned, label, 0);
            versioned.absolute = label.absolute;
            out.declare(versioned);
        }
        if (label.standsFor == null
                && (!defined || version.removes() || version.versioned().contains("@@@"))) {
            label.replacedBy = versioned;
        }
    }
}
