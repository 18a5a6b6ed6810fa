package dev.irmill.pipeline.api;

import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.summary.Figure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The options and figures that this service has, from which the web pages make their form, columns and plots.
 *
 * @param toolchains those that a live worker has
 */
public record Catalog(List<OptionInfo> options, List<FigureInfo> figures, List<String> toolchains) {
    /**
     * An option of a batch.
     *
     * @param name its query parameter, and its key in a batch's options
     * @param type level, toggle or text
     * @param fallback the default, as a parameter spells it
     * @param choices the usual values, if there are few
     * @param refinement whether it can change an artifact, given the compiler and the level
     */
    public record OptionInfo(
            String name,
            String type,
            String title,
            String help,
            String fallback,
            List<String> choices,
            boolean refinement) {}

    /**
     * A figure of modules or functions.
     *
     * @param title of its total or its plot
     * @param heading of its column in a table
     * @param nanos whether it is a time, in nanoseconds
     * @param compared whether a comparison has a total of it
     */
    public record FigureInfo(String key, String title, String heading, boolean nanos, boolean compared) {}

    public static Catalog ofThisBuild(List<String> toolchains) {
        return new Catalog(
                Stream.of(BatchOption.values()).map(Catalog::describe).toList(),
                Figure.ALL.stream().map(Catalog::describe).toList(),
                toolchains);
    }

    private static OptionInfo describe(BatchOption option) {
        return new OptionInfo(
                option.label(),
                option.type().name().toLowerCase(Locale.ROOT),
                option.title(),
                option.help(),
                CompileOptions.DEFAULT.text(option),
                option.choices(),
                option.isRefinement());
    }

    private static FigureInfo describe(Figure figure) {
        return new FigureInfo(
                figure.key(), figure.title(), figure.heading(), figure.isTime(), Figure.COMPARED.contains(figure));
    }
}
