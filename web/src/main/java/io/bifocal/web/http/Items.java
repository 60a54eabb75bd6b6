package io.bifocal.web.http;

import java.util.List;

/** A whole list, in the shape of a page, so that a route can begin to page without breaking its clients. */
public record Items<T>(List<T> items) {}
