package dev.irmill.codegen.object;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import java.util.regex.Pattern;

/**
 * Which globals may lie more than 2 GiB from x86-64 code, by the module's flags and each variable's own attribute.
 *
 * @param threshold the size above which a variable is large
 * @param large whether nothing is near: no small variable, no other function, and no global offset table
 */
public record CodeModel(long threshold, boolean large) {
    private static final String MEDIUM = "3";
    private static final String LARGE = "4";

    /** The psABI's choice. */
    private static final long USUAL_THRESHOLD = 65_536;

    private static final Pattern LARGE_SECTION = Pattern.compile("\\.l(bss|data|rodata)(\\..*)?");
    private static final Pattern LINKER_SYMBOL = Pattern.compile("__ehdr_start|__start_.*|__stop_.*");

    public static CodeModel of(IrModule module) {
        String model = module.flag("Code Model");
        boolean large = LARGE.equals(model);
        if (!large && !MEDIUM.equals(model)) {
            return new CodeModel(Long.MAX_VALUE, false);
        }
        String given = module.flag("Large Data Threshold");
        boolean isGiven = given != null && given.matches("[0-9]{1,18}");
        return new CodeModel(isGiven ? Long.parseLong(given) : large ? 0 : USUAL_THRESHOLD, large);
    }

    /** Whether a variable belongs in a large section, or may be in one. */
    public boolean isLarge(GlobalVariable variable) {
        if (variable.threadLocal() != Global.ThreadLocalMode.NONE) {
            return false;
        }
        String section = variable.section();
        if (variable.codeModel() != null) {
            return variable.codeModel().equals("large");
        }
        if (section != null && !section.isEmpty()) {
            return LARGE_SECTION.matcher(section).matches();
        }
        if (threshold == Long.MAX_VALUE) {
            return false;
        }
        Type type = variable.valueType();
        long size = type.isSized() ? variable.module().layout().allocSize(type) : 0;
        return size == 0
                || size > threshold
                || LINKER_SYMBOL.matcher(variable.name()).matches();
    }

    /** Whether an address, a symbol's or a block's, may be out of reach of a 32-bit distance. */
    public boolean isFar(Constant address) {
        if (large) {
            return true;
        }
        Constant base = address;
        while (base instanceof Symbol symbol && symbol.global() instanceof Alias alias) {
            Address target = Address.of(alias.target(), alias.module().layout());
            base = target == null ? null : target.base();
        }
        return base instanceof Symbol symbol && symbol.global() instanceof GlobalVariable variable && isLarge(variable);
    }
}
