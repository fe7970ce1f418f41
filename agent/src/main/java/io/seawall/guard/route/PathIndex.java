package io.seawall.guard.route;

import java.util.Arrays;
import java.util.BitSet;

/**
 * A tree of how policies' paths begin, so that a call meets only the policies that can match it.
 */
final class PathIndex {
  static final int NONE = Integer.MAX_VALUE;

  /** The characters that lead on from here, and the branch behind each. */
  private String letters = "";

  private PathIndex[] branches = {};
  private final BitSet positions = new BitSet(0);

  void add(String start, int position) {
    PathIndex node = this;
    for (int i = 0; i < start.length(); i++) {
      node = node.branchFor(start.charAt(i));
    }
    node.positions.set(position);
  }

  /** The lowest position from {@code from} on that was added with a start of this path, or NONE. */
  int next(String path, int from) {
    int lowest = NONE;
    PathIndex node = this;
    for (int i = 0; ; i++) {
      int position = node.positions.isEmpty() ? -1 : node.positions.nextSetBit(from);
      lowest = position < 0 ? lowest : Math.min(lowest, position);
      int branch = lowest == from || i == path.length() ? -1 : node.letters.indexOf(path.charAt(i));
      if (branch < 0) {
        return lowest;
      }
      node = node.branches[branch];
    }
  }

  private PathIndex branchFor(char letter) {
    if (letters.indexOf(letter) < 0) {
      letters += letter;
      branches = Arrays.copyOf(branches, letters.length());
      branches[branches.length - 1] = new PathIndex();
    }
    return branches[letters.indexOf(letter)];
  }
}
