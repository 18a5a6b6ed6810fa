/** The whole system on one machine: a real Kafka broker, a real PostgreSQL and all five services, on a data folder. */
@NullMarked
package dev.irmill.cli.embedded;

import org.jspecify.annotations.NullMarked;
