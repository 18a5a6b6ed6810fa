/** The REST client, and how a command finds or starts its service. */
@NullMarked
package dev.irmill.cli.client;

import org.jspecify.annotations.NullMarked;
