package dev.irmill.cli.client;

import tools.jackson.databind.JsonNode;

/** What a service answered: as the record that it wrote, and as it came, for {@code --json}. */
public record Answer<T>(T value, JsonNode json) {}
