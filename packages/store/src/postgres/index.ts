export { connectFleet, type FleetDatabase, type Leader, type Leadership, type Tokens } from "./fleet-database.ts";
