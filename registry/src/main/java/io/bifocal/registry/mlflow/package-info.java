/** Mirrors experiments into MLflow. */
@NullMarked
package io.bifocal.registry.mlflow;

import org.jspecify.annotations.NullMarked;
