public abstract class Shape {
    public abstract int area();

    public abstract int perimeter();

    @Override
    public final String toString() {
        return "area " + area() + ", perimeter " + perimeter();
    }
}
