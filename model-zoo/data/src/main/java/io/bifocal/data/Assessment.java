package io.bifocal.data;

import io.bifocal.data.statistics.Interval;
import java.util.Map;

/**
 * All that a task says of a set of images.
 *
 * @param interval of the headline metric
 * @param details what is more than one number, such as curves; a record of the task's own, to be written as JSON
 */
public record Assessment(Map<String, Double> metrics, Interval interval, Record details) {}
