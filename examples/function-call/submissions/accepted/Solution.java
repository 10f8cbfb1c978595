class Solution {
    public List<Integer> largest(List<Integer> values, int count) {
        values.sort(Comparator.reverseOrder());
        return values.subList(0, Math.min(count, values.size()));
    }
}
