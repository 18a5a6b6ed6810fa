/** What makes each of the five a service: start-up, connections, access control and patience with outages. */
@NullMarked
package dev.irmill.pipeline.service;

import org.jspecify.annotations.NullMarked;
