/**
 * What travels on Kafka, and the topics that it travels on.
 *
 * <p>The bus only carries: PostgreSQL knows what is unfinished. Every message may arrive twice, and one that is lost
 * is sent again.
 */
@NullMarked
package dev.irmill.pipeline.bus;

import org.jspecify.annotations.NullMarked;
