package io.seawall.policy.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The valid, merged values of one section of a policy, by their keys. */
public interface Section {
  /** A section within this one, such as the {@code budget} of {@code retry}. */
  Section get(String key);

  /** Whether the key has a value other than {@code none}. */
  boolean has(String key);

  /** Null for {@code none}. */
  @Nullable String textOrNull(String key);

  String text(String key);

  List<String> list(String key);

  /** Of a switch or a section. False for a key that does not exist here. */
  boolean isOn(String key);

  /** {@link TimeoutSettings#NONE} for {@code none}. */
  long nanos(String key);

  /** {@link Integer#MAX_VALUE} for {@code none}. */
  int count(String key);

  double number(String key);

  double perSecond(String key);

  /** Infinite for {@code none}. */
  double fraction(String key);

  Statuses statuses(String key);
}
