package io.seawall.instrument.weave;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;

/** Looks for a few names in a class file's constant pool, so that most classes are never parsed. */
final class TypeScan {
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  /** The size of each other kind of constant, by its tag. */
  private static final int[] SIZES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private static final int LONGEST_NAME = 128;

  private final byte[][][] namesByLength = new byte[LONGEST_NAME][0][];

  TypeScan(Collection<String> names) {
    for (String name : names) {
      byte[] bytes = name.getBytes(UTF_8);
      byte[][] known = namesByLength[bytes.length];
      namesByLength[bytes.length] = Arrays.copyOf(known, known.length + 1);
      namesByLength[bytes.length][known.length] = bytes;
    }
  }

  boolean findsAnyIn(byte[] classFile) {
    int count = unsignedShort(classFile, 8);
    int offset = 10;
    for (int index = 1; index < count; index++) {
      int tag = classFile[offset];
      if (tag == UTF8) {
        int length = unsignedShort(classFile, offset + 1);
        if (length < LONGEST_NAME && isAny(namesByLength[length], classFile, offset + 3)) {
          return true;
        }
        offset += 3 + length;
      } else {
        offset += SIZES[tag];
        index += tag == LONG || tag == DOUBLE ? 1 : 0;
      }
    }
    return false;
  }

  private static boolean isAny(byte[][] names, byte[] classFile, int offset) {
    for (byte[] name : names) {
      // From the end, since names share their beginnings.
      int at = name.length - 1;
      while (at >= 0 && name[at] == classFile[offset + at]) {
        at--;
      }
      if (at < 0) {
        return true;
      }
    }
    return false;
  }

  private static int unsignedShort(byte[] bytes, int offset) {
    return (bytes[offset] & 0xFF) << 8 | (bytes[offset + 1] & 0xFF);
  }
}
