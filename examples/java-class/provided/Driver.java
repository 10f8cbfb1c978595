public class Driver {
    public static void main(String[] arguments) {
        Shape shape = new Rectangle(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        System.out.println(shape);
    }
}
