package io.bifocal.models.leafmamba;

import io.bifocal.models.Pretrained;
import java.util.List;

/** A VMamba classifier's encoder goes into each stream. */
final class PretrainedVMamba implements Pretrained {
    @Override
    public List<String> names(String parameter) {
        String[] path = parameter.split("\\.", 2);
        return path[0].equals("rgb") || path[0].equals("aux") ? List.of(path[1]) : List.of();
    }
}
