package dev.irmill.ir.upgrade;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.IrModule;
import org.jspecify.annotations.Nullable;

/** The upgrades of one module. A reader reports to it while reading, and {@link #finish} rewrites what needs it. */
public final class Upgrades {
    private final IrModule module = new IrModule();
    private final ExpressionUpgrades expressions = new ExpressionUpgrades();
    private final boolean layoutIsFixed;
    private String writtenLayout = "";
    private boolean modernizesLayout;
    private boolean undeclaredIntrinsics;
    private boolean mayHaveLocations = true;

    /** The layout, if one is given, is used whatever the module says. */
    public Upgrades(@Nullable String layout) {
        layoutIsFixed = layout != null;
        if (layout != null) {
            module.setLayout(DataLayout.parse(layout));
        }
    }

    public IrModule module() {
        return module;
    }

    public ExpressionUpgrades expressions() {
        return expressions;
    }

    /** From now on, an older version's layout of the module's target is brought up to date. */
    public void modernizeLayout() {
        modernizesLayout = true;
    }

    public void setTriple(String triple) {
        module.setTriple(triple);
        setLayout(writtenLayout);
    }

    public void setLayout(String layout) {
        writtenLayout = layout;
        String present = layout;
        if (layout.isEmpty()) {
            present = LayoutUpgrades.implied(module.triple());
        } else if (modernizesLayout) {
            present = LayoutUpgrades.modernized(layout, module.triple());
        }
        if (!layoutIsFixed && !present.equals(module.layout().text())) {
            module.setLayout(DataLayout.parse(present));
        }
    }

    /** Notes that some calls are to {@code llvm.*} symbols that name nothing. */
    public void noteUndeclaredIntrinsics() {
        undeclaredIntrinsics = true;
    }

    /** Notes that no instruction has a location, which saves a walk over all of them. */
    public void noteNoLocations() {
        mayHaveLocations = false;
    }

    public void finish() {
        expressions.expandOld(module);
        new IntrinsicUpgrades(module).run(undeclaredIntrinsics);
        BrokenDebugInfo.drop(module, mayHaveLocations);
    }
}
