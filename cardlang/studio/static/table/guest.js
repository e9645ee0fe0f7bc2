// A friend's seat. The secret is in the page's own address, so no header is needed.
import { start } from "./table.js";

start();
