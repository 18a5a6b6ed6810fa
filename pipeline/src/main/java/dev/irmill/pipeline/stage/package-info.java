/** Stages as plain functions, free of Spring and Kafka. Workers and {@code --local} call the same ones. */
@NullMarked
package dev.irmill.pipeline.stage;

import org.jspecify.annotations.NullMarked;
