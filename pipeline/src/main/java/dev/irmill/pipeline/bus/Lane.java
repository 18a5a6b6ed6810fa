package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.stage.StageKind;
import java.util.List;

/**
 * One queue of parcels: a topic, and the share group of the same name. Each stage has one for small modules and one
 * for large, so that a large module never stands in front of a small one.
 *
 * @param toolchain empty for irmill's own compiler
 */
public record Lane(StageKind stage, String toolchain, boolean large) {
    public String topic() {
        String tool = toolchain.isEmpty() ? "" : "." + toolchain;
        return "irmill." + stage.label() + tool + "." + size();
    }

    public String size() {
        return large ? "large" : "small";
    }

    /** The lane of the same sort at another stage. */
    public Lane at(StageKind other) {
        return new Lane(other, toolchain, large);
    }

    public static List<Lane> both(StageKind stage, String toolchain) {
        return List.of(new Lane(stage, toolchain, false), new Lane(stage, toolchain, true));
    }
}
