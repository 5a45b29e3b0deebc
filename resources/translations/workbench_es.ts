<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="es_ES">
<context>
    <name>workbench</name>
    <message>
        <source>% of start</source>
        <translation>% del inicial</translation>
    </message>
    <message>
        <source>% test</source>
        <translation>% prueba</translation>
    </message>
    <message>
        <source>% validation</source>
        <translation>% validación</translation>
    </message>
    <message>
        <source>&amp;Data</source>
        <translation>Da&amp;tos</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>&amp;Edición</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>&amp;Archivo</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>A&amp;yuda</translation>
    </message>
    <message>
        <source>&amp;Network</source>
        <translation>Re&amp;d</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;Ver</translation>
    </message>
    <message>
        <source>(* median)</source>
        <translation>(* mediana)</translation>
    </message>
    <message>
        <source>(empty)</source>
        <translation>(vacío)</translation>
    </message>
    <message>
        <source>--log and --weight apply to inputs only, not to {names}.</source>
        <translation>--log y --weight solo se aplican a entradas, no a {names}.</translation>
    </message>
    <message>
        <source>--save applies to the figures, reports and result tables of a .wbproj project.</source>
        <translation>--save se aplica a las figuras, los informes y las tablas de resultados de un proyecto .wbproj.</translation>
    </message>
    <message>
        <source>--spanish applies to CSV files only.</source>
        <translation>--spanish solo sirve para archivos CSV.</translation>
    </message>
    <message>
        <source>2, 3, 5 or 2:10</source>
        <translation>2; 3; 5 o 2:10</translation>
    </message>
    <message>
        <source>30% is 0.3</source>
        <translation>30 % es 0,3</translation>
    </message>
    <message>
        <source>30% is 30</source>
        <translation>30 % es 30</translation>
    </message>
    <message>
        <source>A ROC curve needs rows of at least two classes.</source>
        <translation>Una curva ROC necesita filas de al menos dos clases.</translation>
    </message>
    <message>
        <source>A border bends</source>
        <translation>Una frontera se curva</translation>
    </message>
    <message>
        <source>A category</source>
        <translation>Una categoría</translation>
    </message>
    <message>
        <source>A cell is longer than the limit of {n} characters.</source>
        <translation>Una celda supera el límite de {n} caracteres.</translation>
    </message>
    <message>
        <source>A centroid with no samples restarts on the sample that is furthest from its own.</source>
        <translation>Un centroide sin muestras vuelve a empezar en la muestra más alejada del suyo.</translation>
    </message>
    <message>
        <source>A chain on a ring</source>
        <translation>Una cadena en un anillo</translation>
    </message>
    <message>
        <source>A chosen sample</source>
        <translation>Una muestra elegida</translation>
    </message>
    <message>
        <source>A chosen sample, after step {n}</source>
        <translation>Una muestra elegida, tras el paso {n}</translation>
    </message>
    <message>
        <source>A cluster starts at a core sample. Every sample within ε of a core sample joins it, and those that are core spread it further.</source>
        <translation>Un grupo empieza en una muestra central. Se le unen todas las muestras a menos de ε de una central, y las que también son centrales lo siguen extendiendo.</translation>
    </message>
    <message>
        <source>A column needs a name.</source>
        <translation>La columna necesita un nombre.</translation>
    </message>
    <message>
        <source>A column of sets cannot go with the split method “none”.</source>
        <translation>Una columna de conjuntos no es compatible con el método de partición «none».</translation>
    </message>
    <message>
        <source>A column on the map</source>
        <translation>Una columna en el mapa</translation>
    </message>
    <message>
        <source>A column to group by needs the split method “group”.</source>
        <translation>Para agrupar por una columna, el método de partición debe ser «group».</translation>
    </message>
    <message>
        <source>A dataset</source>
        <translation>Un conjunto de datos</translation>
    </message>
    <message>
        <source>A figure has at most {n} panels.</source>
        <translation>Una figura tiene como máximo {n} paneles.</translation>
    </message>
    <message>
        <source>A folder that holds the base&apos;s model.safetensors. Empty downloads it from Hugging Face.</source>
        <translation>Una carpeta con el model.safetensors de la base. Si se deja vacío, se descarga de Hugging Face.</translation>
    </message>
    <message>
        <source>A grid of neurons unfolds over the data, so that similar samples land close together.</source>
        <translation>Una rejilla de neuronas se despliega sobre los datos, de modo que las muestras parecidas caen cerca.</translation>
    </message>
    <message>
        <source>A hexagonal torus needs an even number of rows.</source>
        <translation>Un toro hexagonal necesita un número par de filas.</translation>
    </message>
    <message>
        <source>A learning curve needs training rows and validation rows.</source>
        <translation>Una curva de aprendizaje necesita filas de entrenamiento y de validación.</translation>
    </message>
    <message>
        <source>A lesson file may hold 1 MB at most.</source>
        <translation>Un archivo de lección puede ocupar como mucho 1 MB.</translation>
    </message>
    <message>
        <source>A lesson sets the window up and follows what you do. Your own work stays as it is.</source>
        <translation>Una lección prepara la ventana y sigue lo que haces. Tu propio trabajo queda como está.</translation>
    </message>
    <message>
        <source>A line per site</source>
        <translation>Una línea por punto</translation>
    </message>
    <message>
        <source>A list (0.1; 0.5) or a range (first:last, first:step:last).</source>
        <translation>Una lista (0,1; 0,5) o un intervalo (inicio:fin, inicio:paso:fin).</translation>
    </message>
    <message>
        <source>A map lays random colours out in order.</source>
        <translation>Un mapa pone en orden unos colores al azar.</translation>
    </message>
    <message>
        <source>A map unfolds</source>
        <translation>Un mapa se despliega</translation>
    </message>
    <message>
        <source>A missing value</source>
        <translation>Un dato ausente</translation>
    </message>
    <message>
        <source>A network that has already learnt from a million photographs. Only a new head is trained.</source>
        <translation>Una red que ya ha aprendido de un millón de fotografías. Solo se entrenan unas capas finales nuevas.</translation>
    </message>
    <message>
        <source>A new dataset</source>
        <translation>Datos nuevos</translation>
    </message>
    <message>
        <source>A perceptron learns to tell two moons apart.</source>
        <translation>Un perceptrón aprende a distinguir dos lunas.</translation>
    </message>
    <message>
        <source>A preset for hand calculation holds nothing out of a typed table.</source>
        <translation>Un preajuste para el cálculo a mano no reserva filas de una tabla escrita a mano.</translation>
    </message>
    <message>
        <source>A quote opens in line {line} and is not closed.</source>
        <translation>En la línea {line} se abren unas comillas que no se cierran.</translation>
    </message>
    <message>
        <source>A radial basis network grows round two rings.</source>
        <translation>Una red de base radial crece en torno a dos anillos.</translation>
    </message>
    <message>
        <source>A radial basis network takes up to {most} centres, not {n}. Place them with k-means.</source>
        <translation>Una red de base radial admite hasta {most} centros, no {n}. Colócalos con k-medias.</translation>
    </message>
    <message>
        <source>A sample is core if this many samples, itself included, lie within ε.</source>
        <translation>Una muestra es central si tiene a menos de ε este número de muestras, ella incluida.</translation>
    </message>
    <message>
        <source>A sample needs {n} values ({names}), not {given}.</source>
        <translation>Una muestra necesita {n} valores ({names}), no {given}.</translation>
    </message>
    <message>
        <source>A sample of the rows, by distance</source>
        <translation>Una parte de las filas, por distancia</translation>
    </message>
    <message>
        <source>A sample passes forward through the layers. Its error then passes backward, and gives each weight&apos;s slope.</source>
        <translation>Una muestra avanza por las capas. Después su error se propaga hacia atrás y da la derivada respecto a cada peso.</translation>
    </message>
    <message>
        <source>A sequence of questions, each about one input, that anyone can read.</source>
        <translation>Una serie de preguntas, cada una sobre una entrada, que cualquiera puede leer.</translation>
    </message>
    <message>
        <source>A softmax output needs unscaled targets that sum to 1 in each row. Choose another output function, or no scaling.</source>
        <translation>Una salida softmax necesita objetivos sin escalar que sumen 1 en cada fila. Elige otra función de salida, o ninguna escala.</translation>
    </message>
    <message>
        <source>A spread must be above 0.</source>
        <translation>La anchura debe ser mayor que 0.</translation>
    </message>
    <message>
        <source>A sweep can have at most {most} runs.</source>
        <translation>Un barrido puede tener como mucho {most} ejecuciones.</translation>
    </message>
    <message>
        <source>A tangled grid spreads out over a square.</source>
        <translation>Una rejilla enredada se extiende sobre un cuadrado.</translation>
    </message>
    <message>
        <source>A tree needs at least two rows.</source>
        <translation>Un árbol necesita al menos dos filas.</translation>
    </message>
    <message>
        <source>A weight was then given to {names}.</source>
        <translation>Después se asignó un peso a {names}.</translation>
    </message>
    <message>
        <source>A weighted sum of the inputs: the simple model that a network has to beat.</source>
        <translation>Una suma ponderada de las entradas: el modelo sencillo que una red debe superar.</translation>
    </message>
    <message>
        <source>ARI</source>
        <translation>ARI</translation>
    </message>
    <message>
        <source>AUC</source>
        <translation>AUC</translation>
    </message>
    <message>
        <source>About Neural Workbench</source>
        <translation>Acerca de Neural Workbench</translation>
    </message>
    <message>
        <source>Above {threshold}: {n} of {rows} rows</source>
        <translation>Por encima de {threshold}: {n} de {rows} filas</translation>
    </message>
    <message>
        <source>Accept all the data as a single cluster.</source>
        <translation>Acepta que todos los datos formen un único grupo.</translation>
    </message>
    <message>
        <source>Accuracy</source>
        <translation>Acierto</translation>
    </message>
    <message>
        <source>Accuracy after matching</source>
        <translation>Acierto tras emparejar</translation>
    </message>
    <message>
        <source>Actual</source>
        <translation>Real</translation>
    </message>
    <message>
        <source>Actual {actual}, predicted {predicted}</source>
        <translation>Real {actual}; predicho {predicted}</translation>
    </message>
    <message>
        <source>Actual {name}</source>
        <translation>{name} (real)</translation>
    </message>
    <message>
        <source>Adam</source>
        <translation>Adam</translation>
    </message>
    <message>
        <source>Adam keeps running means: m of each slope, and v of its square.</source>
        <translation>Adam lleva medias móviles: m, de cada derivada, y v, de su cuadrado.</translation>
    </message>
    <message>
        <source>Add --clusters auto, or --clusters N, to cluster the map.</source>
        <translation>Añade --clusters auto, o --clusters N, para agrupar el mapa.</translation>
    </message>
    <message>
        <source>Add a class</source>
        <translation>Añadir una clase</translation>
    </message>
    <message>
        <source>Add a hidden layer.</source>
        <translation>Añade una capa oculta.</translation>
    </message>
    <message>
        <source>Add a panel</source>
        <translation>Añadir un panel</translation>
    </message>
    <message>
        <source>Add samples</source>
        <translation>Añadir muestras</translation>
    </message>
    <message>
        <source>Add samples on the plot</source>
        <translation>Añadir muestras en el gráfico</translation>
    </message>
    <message>
        <source>Add to the project</source>
        <translation>Añadir al proyecto</translation>
    </message>
    <message>
        <source>Add {name}</source>
        <translation>Añadir {name}</translation>
    </message>
    <message>
        <source>Added one at a time</source>
        <translation>De uno en uno</translation>
    </message>
    <message>
        <source>Added to h for the nearest of the winner&apos;s neighbours. It keeps a closely fitted map in order. The textbook rule has 0.</source>
        <translation>Se suma a h en la vecina más cercana de la ganadora. Mantiene ordenado un mapa muy ajustado. En la regla clásica vale 0.</translation>
    </message>
    <message>
        <source>Adds this times Σw² to the loss, which keeps the weights small and the answers smooth.</source>
        <translation>Suma a la pérdida este valor por Σw², lo que mantiene los pesos pequeños y las respuestas suaves.</translation>
    </message>
    <message>
        <source>Adds this times Σ|w| to the loss, which drives needless weights toward zero.</source>
        <translation>Suma a la pérdida este valor por Σ|w|, lo que lleva hacia cero los pesos innecesarios.</translation>
    </message>
    <message>
        <source>Advanced</source>
        <translation>Avanzado</translation>
    </message>
    <message>
        <source>Advice</source>
        <translation>Consejos</translation>
    </message>
    <message>
        <source>After</source>
        <translation>Después</translation>
    </message>
    <message>
        <source>After the blocks</source>
        <translation>Tras los bloques</translation>
    </message>
    <message>
        <source>After the change of “{name}”, the network starts from the edited weights that still fit. Reinitialise discards them.</source>
        <translation>Tras cambiar «{name}», la red parte de los pesos editados que aún encajan. Con Reinicializar se descartan.</translation>
    </message>
    <message>
        <source>Agreement (ARI)</source>
        <translation>Acuerdo (ARI)</translation>
    </message>
    <message>
        <source>Agreement with the classes on pairs of rows: 0 by chance, 1 if exact.</source>
        <translation>El acuerdo con las clases en pares de filas: 0 por azar, 1 si es exacto.</translation>
    </message>
    <message>
        <source>All</source>
        <translation>Todas</translation>
    </message>
    <message>
        <source>All clusters</source>
        <translation>Todos los grupos</translation>
    </message>
    <message>
        <source>All files</source>
        <translation>Todos los archivos</translation>
    </message>
    <message>
        <source>All rows</source>
        <translation>Todas las filas</translation>
    </message>
    <message>
        <source>All {n} rows train, so every score is a training score.</source>
        <translation>Las {n} filas entrenan, así que todos los resultados son de entrenamiento.</translation>
    </message>
    <message>
        <source>Allow a deeper tree.</source>
        <translation>Permite un árbol más profundo.</translation>
    </message>
    <message>
        <source>Allow one cluster</source>
        <translation>Admitir un solo grupo</translation>
    </message>
    <message>
        <source>Also swap left and right. Turn it off where that changes the class, as with letters.</source>
        <translation>Intercambia también izquierda y derecha. Desactívalo si eso cambia la clase, como ocurre con las letras.</translation>
    </message>
    <message>
        <source>An ADALINE reads delayed inputs and adapts at every time step, as in noise cancellation.</source>
        <translation>Un ADALINE lee entradas retardadas y se adapta en cada instante, como en la cancelación de ruido.</translation>
    </message>
    <message>
        <source>An Excel sheet holds at most {rows} rows and {columns} columns. Export this table as CSV.</source>
        <translation>En una hoja de Excel caben como mucho {rows} filas y {columns} columnas. Exporta esta tabla como CSV.</translation>
    </message>
    <message>
        <source>An expected count is below 5, so p is approximate.</source>
        <translation>Alguna frecuencia esperada es menor que 5, así que p es aproximado.</translation>
    </message>
    <message>
        <source>An index must be a positive integer, not {value}.</source>
        <translation>Un índice debe ser un entero positivo, no {value}.</translation>
    </message>
    <message>
        <source>An input lies far from zero, so the rule uses it centred, and the bias with it.</source>
        <translation>Una entrada está muy lejos de cero, así que la regla la usa centrada, y el sesgo en consecuencia.</translation>
    </message>
    <message>
        <source>An integer is expected, not {value}.</source>
        <translation>Se espera un número entero, no {value}.</translation>
    </message>
    <message>
        <source>An open loop feeds back the recorded targets, and predicts one step ahead. A closed loop feeds back the network&apos;s own outputs. Changing it keeps the weights.</source>
        <translation>El lazo abierto realimenta los objetivos registrados y predice un paso adelante. El lazo cerrado realimenta las salidas de la propia red. Al cambiarlo se conservan los pesos.</translation>
    </message>
    <message>
        <source>Analyse</source>
        <translation>Analizar</translation>
    </message>
    <message>
        <source>Analysis</source>
        <translation>Análisis</translation>
    </message>
    <message>
        <source>Animated GIF</source>
        <translation>GIF animado</translation>
    </message>
    <message>
        <source>Animation</source>
        <translation>Animación</translation>
    </message>
    <message>
        <source>Animation…</source>
        <translation>Animación…</translation>
    </message>
    <message>
        <source>Anomalies</source>
        <translation>Anomalías</translation>
    </message>
    <message>
        <source>Anomaly scores</source>
        <translation>Puntuación de anomalía</translation>
    </message>
    <message>
        <source>Another cluster is already called “{name}”.</source>
        <translation>Ya hay otro grupo llamado «{name}».</translation>
    </message>
    <message>
        <source>Another figure or table has the file {path}.</source>
        <translation>Otra figura o tabla usa el archivo {path}.</translation>
    </message>
    <message>
        <source>Another seed</source>
        <translation>Otra semilla</translation>
    </message>
    <message>
        <source>Answer the question first.</source>
        <translation>Responde antes a la pregunta.</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>Aplicar</translation>
    </message>
    <message>
        <source>Apply and train</source>
        <translation>Aplicar y entrenar</translation>
    </message>
    <message>
        <source>Apply each sample&apos;s correction at once, or apply their sum at the end of the epoch.</source>
        <translation>Aplica la corrección de cada muestra en el momento, o su suma al final de la época.</translation>
    </message>
    <message>
        <source>Around the path</source>
        <translation>En torno a la trayectoria</translation>
    </message>
    <message>
        <source>Arrays of complex numbers or Python objects are not read: {names}.</source>
        <translation>No se leen las matrices de números complejos ni de objetos de Python: {names}.</translation>
    </message>
    <message>
        <source>Arrays of more than two dimensions are not supported.</source>
        <translation>No se admiten matrices de más de dos dimensiones.</translation>
    </message>
    <message>
        <source>Arrays of structs, strings or objects are not supported. Use a cell.</source>
        <translation>No se admiten matrices de estructuras, de cadenas ni de objetos. Usa una celda.</translation>
    </message>
    <message>
        <source>As in the table</source>
        <translation>Como en la tabla</translation>
    </message>
    <message>
        <source>As “{name}” says</source>
        <translation>Según «{name}»</translation>
    </message>
    <message>
        <source>Ascending</source>
        <translation>De menor a mayor</translation>
    </message>
    <message>
        <source>Assign, move, and escape a bad start.</source>
        <translation>Asignar, mover y escapar de un mal inicio.</translation>
    </message>
    <message>
        <source>Assignments</source>
        <translation>Asignaciones</translation>
    </message>
    <message>
        <source>Associative memory</source>
        <translation>Memoria asociativa</translation>
    </message>
    <message>
        <source>At character {n} of the formula: {reason}</source>
        <translation>En el carácter {n} de la fórmula: {reason}</translation>
    </message>
    <message>
        <source>Augment the images</source>
        <translation>Aumentar los datos</translation>
    </message>
    <message>
        <source>Augment the images.</source>
        <translation>Usa el aumento de datos.</translation>
    </message>
    <message>
        <source>Augmentation</source>
        <translation>Aumento de datos</translation>
    </message>
    <message>
        <source>Augmented: new in each epoch</source>
        <translation>Con aumento: nuevas en cada época</translation>
    </message>
    <message>
        <source>Autocorrelation of the error</source>
        <translation>Autocorrelación del error</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>Automático</translation>
    </message>
    <message>
        <source>Automatic takes Levenberg–Marquardt for a small problem. It takes Adam for a large one, and when a learning rate, a batch size, dropout or noise is set.</source>
        <translation>En automático se usa Levenberg–Marquardt si el problema es pequeño. Se usa Adam si es grande, o si se fija un factor de aprendizaje, un tamaño de lote, dropout o ruido.</translation>
    </message>
    <message>
        <source>Autosave is not working. {reason}</source>
        <translation>El guardado automático no funciona. {reason}</translation>
    </message>
    <message>
        <source>Average</source>
        <translation>Promedio</translation>
    </message>
    <message>
        <source>Averages the targets of the training samples, and the nearer ones count more.</source>
        <translation>Promedia los objetivos de las muestras de entrenamiento, y las más cercanas cuentan más.</translation>
    </message>
    <message>
        <source>BFGS</source>
        <translation>BFGS</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>Atrás</translation>
    </message>
    <message>
        <source>Backward: sensitivities s</source>
        <translation>Hacia atrás: sensibilidades s</translation>
    </message>
    <message>
        <source>Backward: {layer}</source>
        <translation>Hacia atrás: {layer}</translation>
    </message>
    <message>
        <source>Base-10 logarithm</source>
        <translation>Logaritmo decimal</translation>
    </message>
    <message>
        <source>Baseline {measure}</source>
        <translation>{measure} de referencia</translation>
    </message>
    <message>
        <source>Batch</source>
        <translation>Por lotes</translation>
    </message>
    <message>
        <source>Batch normalisation</source>
        <translation>Normalizar por lotes</translation>
    </message>
    <message>
        <source>Batch size</source>
        <translation>Tamaño del lote</translation>
    </message>
    <message>
        <source>Bayesian regularisation</source>
        <translation>Regularización bayesiana</translation>
    </message>
    <message>
        <source>Before</source>
        <translation>Antes</translation>
    </message>
    <message>
        <source>Before epoch {n}</source>
        <translation>Antes de la época {n}</translation>
    </message>
    <message>
        <source>Before its preparation, the table had {n} rows.</source>
        <translation>Antes de su preparación, la tabla tenía {n} filas.</translation>
    </message>
    <message>
        <source>Below a detection limit</source>
        <translation>Bajo el límite de detección</translation>
    </message>
    <message>
        <source>Best of N starts</source>
        <translation>Mejor de N inicios</translation>
    </message>
    <message>
        <source>Bias: {value}</source>
        <translation>Sesgo: {value}</translation>
    </message>
    <message>
        <source>Bitmap</source>
        <translation>Mapa de bits</translation>
    </message>
    <message>
        <source>Bitmap shape</source>
        <translation>Forma del mapa de bits</translation>
    </message>
    <message>
        <source>Blobs</source>
        <translation>Nubes</translation>
    </message>
    <message>
        <source>Block</source>
        <translation>Bloque</translation>
    </message>
    <message>
        <source>Block {n}</source>
        <translation>Bloque {n}</translation>
    </message>
    <message>
        <source>Blocks are nested more than {n} levels deep.</source>
        <translation>Los bloques están anidados a más de {n} niveles.</translation>
    </message>
    <message>
        <source>Blue to red</source>
        <translation>De azul a rojo</translation>
    </message>
    <message>
        <source>Blues</source>
        <translation>Azules</translation>
    </message>
    <message>
        <source>Bootstrap resamples: {n}</source>
        <translation>Remuestras bootstrap: {n}</translation>
    </message>
    <message>
        <source>Border point</source>
        <translation>Punto frontera</translation>
    </message>
    <message>
        <source>Box plots</source>
        <translation>Diagramas de caja</translation>
    </message>
    <message>
        <source>Boxes with no letter in common differ (Mann–Whitney, Holm-adjusted p &lt; {level}).</source>
        <translation>Las cajas sin letras en común difieren (Mann–Whitney, p ajustado por Holm &lt; {level}).</translation>
    </message>
    <message>
        <source>Branch from this epoch</source>
        <translation>Crear una rama desde esta época</translation>
    </message>
    <message>
        <source>Branching</source>
        <translation>Creando la rama</translation>
    </message>
    <message>
        <source>Brush</source>
        <translation>Pincel</translation>
    </message>
    <message>
        <source>Brush size</source>
        <translation>Grosor</translation>
    </message>
    <message>
        <source>Bubble</source>
        <translation>Burbuja</translation>
    </message>
    <message>
        <source>By</source>
        <translation>Por</translation>
    </message>
    <message>
        <source>CSV</source>
        <translation>CSV</translation>
    </message>
    <message>
        <source>CSV for a Spanish spreadsheet</source>
        <translation>CSV con coma decimal</translation>
    </message>
    <message>
        <source>Calinski–Harabasz</source>
        <translation>Calinski–Harabasz</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Cancelar</translation>
    </message>
    <message>
        <source>Cascade</source>
        <translation>Cascada</translation>
    </message>
    <message>
        <source>Cascade-forward network</source>
        <translation>Red en cascada</translation>
    </message>
    <message>
        <source>Cells above a detection limit, taken as missing: {counts}.</source>
        <translation>Celdas por encima de un límite de detección, tomadas como ausentes: {counts}.</translation>
    </message>
    <message>
        <source>Cells above a detection limit, taken as the limit: {counts}.</source>
        <translation>Celdas por encima de un límite de detección, tomadas como el límite: {counts}.</translation>
    </message>
    <message>
        <source>Cells below a detection limit, taken as half the limit: {counts}.</source>
        <translation>Celdas por debajo de un límite de detección, tomadas como la mitad del límite: {counts}.</translation>
    </message>
    <message>
        <source>Cells below a detection limit, taken as missing: {counts}.</source>
        <translation>Celdas por debajo de un límite de detección, tomadas como ausentes: {counts}.</translation>
    </message>
    <message>
        <source>Cells below a detection limit, taken as the limit: {counts}.</source>
        <translation>Celdas por debajo de un límite de detección, tomadas como el límite: {counts}.</translation>
    </message>
    <message>
        <source>Cells below a detection limit, taken as zero: {counts}.</source>
        <translation>Celdas por debajo de un límite de detección, tomadas como cero: {counts}.</translation>
    </message>
    <message>
        <source>Cells filled: {n}</source>
        <translation>Celdas rellenadas: {n}</translation>
    </message>
    <message>
        <source>Cells of “{name}” taken as missing: {n}, such as {cells}.</source>
        <translation>Celdas de «{name}» tomadas como ausentes: {n}, como {cells}.</translation>
    </message>
    <message>
        <source>Cells such as {cells} are beyond a detection limit: {counts}.</source>
        <translation>Las celdas como {cells} están fuera de un límite de detección: {counts}.</translation>
    </message>
    <message>
        <source>Cells such as {cells} may be missing, zero, or below a detection limit: {counts}.</source>
        <translation>Las celdas como {cells} pueden ser datos ausentes, ceros o valores por debajo de un límite de detección: {counts}.</translation>
    </message>
    <message>
        <source>Cells were set by hand (n = {n}): {cells}.</source>
        <translation>Se cambiaron celdas a mano (n = {n}): {cells}.</translation>
    </message>
    <message>
        <source>Centred log-ratio</source>
        <translation>Logcociente centrado</translation>
    </message>
    <message>
        <source>Centres</source>
        <translation>Centros</translation>
    </message>
    <message>
        <source>Centres from a map</source>
        <translation>Desde un mapa</translation>
    </message>
    <message>
        <source>Centroids</source>
        <translation>Centroides</translation>
    </message>
    <message>
        <source>Centroids leave the places where they help least, and split the clusters that gain most.</source>
        <translation>Los centroides dejan los sitios donde menos ayudan y dividen los grupos que más ganan con ello.</translation>
    </message>
    <message>
        <source>Change inputs and scaling</source>
        <translation>Cambiar entradas y escala</translation>
    </message>
    <message>
        <source>Change inputs and scaling…</source>
        <translation>Cambiar entradas y escala…</translation>
    </message>
    <message>
        <source>Change inputs…</source>
        <translation>Cambiar entradas…</translation>
    </message>
    <message>
        <source>Change the kind</source>
        <translation>Cambiar el tipo</translation>
    </message>
    <message>
        <source>Change the kind of {name} to {kind}</source>
        <translation>Cambiar el tipo de {name} a {kind}</translation>
    </message>
    <message>
        <source>Change the role</source>
        <translation>Cambiar el papel</translation>
    </message>
    <message>
        <source>Change the settings</source>
        <translation>Cambiar los ajustes</translation>
    </message>
    <message>
        <source>Change the threshold</source>
        <translation>Cambiar el umbral</translation>
    </message>
    <message>
        <source>Change {name}</source>
        <translation>Cambiar {name}</translation>
    </message>
    <message>
        <source>Change ε</source>
        <translation>Cambiar ε</translation>
    </message>
    <message>
        <source>Changing “{name}” replaced the edited weights. Undo brings them back.</source>
        <translation>Al cambiar «{name}», se han sustituido los pesos editados. Con Deshacer los recuperas.</translation>
    </message>
    <message>
        <source>Check these points</source>
        <translation>Revisa estos puntos</translation>
    </message>
    <message>
        <source>Choose an image</source>
        <translation>Elegir una imagen</translation>
    </message>
    <message>
        <source>Choose an image in the Simulate tab.</source>
        <translation>Elige una imagen en la pestaña Simular.</translation>
    </message>
    <message>
        <source>Choose an image…</source>
        <translation>Elegir una imagen…</translation>
    </message>
    <message>
        <source>Choose at least one column.</source>
        <translation>Elige al menos una columna.</translation>
    </message>
    <message>
        <source>Choose at least one input column.</source>
        <translation>Elige al menos una columna de entrada.</translation>
    </message>
    <message>
        <source>Choose columns in the list first</source>
        <translation>Elige antes columnas de la lista</translation>
    </message>
    <message>
        <source>Choose each class in the order of the targets that trained it.</source>
        <translation>Elige cada clase en el orden de los objetivos con los que se entrenó.</translation>
    </message>
    <message>
        <source>Choose one of: {flags} (in Python, the option {option}).</source>
        <translation>Elige una de estas: {flags} (en Python, la opción {option}).</translation>
    </message>
    <message>
        <source>Choose one target column that names the classes.</source>
        <translation>Elige una sola columna objetivo que indique las clases.</translation>
    </message>
    <message>
        <source>Choose the column to predict.</source>
        <translation>Elige la columna que se predice.</translation>
    </message>
    <message>
        <source>Class</source>
        <translation>Clase</translation>
    </message>
    <message>
        <source>Class names can be given only for an imported network that has targets and no data. “{name}” is not one.</source>
        <translation>Solo se pueden dar nombres de clases a una red importada que tenga objetivos y no tenga datos. «{name}» no lo es.</translation>
    </message>
    <message>
        <source>Class pies</source>
        <translation>Clases por celda</translation>
    </message>
    <message>
        <source>Class {n}</source>
        <translation>Clase {n}</translation>
    </message>
    <message>
        <source>Class: {known}
Cluster: {name}
Rows: {n}</source>
        <translation>Clase: {known}
Grupo: {name}
Filas: {n}</translation>
    </message>
    <message>
        <source>Classes</source>
        <translation>Clases</translation>
    </message>
    <message>
        <source>Classes against clusters</source>
        <translation>Clases frente a grupos</translation>
    </message>
    <message>
        <source>Classes with softmax train on cross-entropy; everything else trains on the squared error.</source>
        <translation>Las clases con softmax se entrenan con la entropía cruzada; todo lo demás, con el error cuadrático.</translation>
    </message>
    <message>
        <source>Classification and fitting</source>
        <translation>Clasificación y ajuste</translation>
    </message>
    <message>
        <source>Clear the output</source>
        <translation>Borrar la salida</translation>
    </message>
    <message>
        <source>Clear the selection</source>
        <translation>Quitar la selección</translation>
    </message>
    <message>
        <source>Clear {name} in row {row}</source>
        <translation>Vaciar {name} en la fila {row}</translation>
    </message>
    <message>
        <source>Click a cell, a cluster or a bar, or draw a lasso, to list its rows here.</source>
        <translation>Haz clic en una celda, un grupo o una barra, o traza un lazo, para ver aquí sus filas.</translation>
    </message>
    <message>
        <source>Click or drag to draw. Start on a dark pixel to erase.</source>
        <translation>Haz clic o arrastra para dibujar. Empieza en un píxel oscuro para borrar.</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Cerrar</translation>
    </message>
    <message>
        <source>Closed loop</source>
        <translation>Lazo cerrado</translation>
    </message>
    <message>
        <source>Cluster</source>
        <translation>Grupo</translation>
    </message>
    <message>
        <source>Cluster borders</source>
        <translation>Fronteras de los grupos</translation>
    </message>
    <message>
        <source>Cluster names</source>
        <translation>Nombres de los grupos</translation>
    </message>
    <message>
        <source>Cluster profiles</source>
        <translation>Perfiles de los grupos</translation>
    </message>
    <message>
        <source>Cluster profiles (CSV)</source>
        <translation>Perfiles de los grupos (CSV)</translation>
    </message>
    <message>
        <source>Cluster resamples of the rows, and see whether each cluster recurs.</source>
        <translation>Agrupa remuestras de las filas y comprueba si cada grupo reaparece.</translation>
    </message>
    <message>
        <source>Cluster stability</source>
        <translation>Estabilidad de los grupos</translation>
    </message>
    <message>
        <source>Cluster the map</source>
        <translation>Agrupar el mapa</translation>
    </message>
    <message>
        <source>Cluster {k} reached it from sample {n}.</source>
        <translation>El grupo {k} la ha alcanzado desde la muestra {n}.</translation>
    </message>
    <message>
        <source>Cluster {n}</source>
        <translation>Grupo {n}</translation>
    </message>
    <message>
        <source>Cluster: {name}</source>
        <translation>Grupo: {name}</translation>
    </message>
    <message>
        <source>Clustering</source>
        <translation>Agrupamiento</translation>
    </message>
    <message>
        <source>Clustering the map</source>
        <translation>Agrupando el mapa</translation>
    </message>
    <message>
        <source>Clusters</source>
        <translation>Grupos</translation>
    </message>
    <message>
        <source>Clusters of any shape grow through dense regions; isolated samples are noise.</source>
        <translation>Grupos de cualquier forma crecen por las regiones densas; las muestras aisladas son ruido.</translation>
    </message>
    <message>
        <source>Clusters on the coordinates</source>
        <translation>Grupos en las coordenadas</translation>
    </message>
    <message>
        <source>Clusters on the map</source>
        <translation>Grupos en el mapa</translation>
    </message>
    <message>
        <source>Clusters over time</source>
        <translation>Grupos en el tiempo</translation>
    </message>
    <message>
        <source>Colon</source>
        <translation>Dos puntos</translation>
    </message>
    <message>
        <source>Colour</source>
        <translation>Color</translation>
    </message>
    <message>
        <source>Colour bar label</source>
        <translation>Rótulo de la barra</translation>
    </message>
    <message>
        <source>Colour by</source>
        <translation>Colorear por</translation>
    </message>
    <message>
        <source>Colour map</source>
        <translation>Mapa de color</translation>
    </message>
    <message>
        <source>Colours</source>
        <translation>Colores</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>Columna</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>Columnas</translation>
    </message>
    <message>
        <source>Columns not trained on</source>
        <translation>Columnas fuera del entrenamiento</translation>
    </message>
    <message>
        <source>Columns of arrays or structs are not read: {names}.</source>
        <translation>No se leen las columnas de matrices o estructuras: {names}.</translation>
    </message>
    <message>
        <source>Columns of lists or binary data were skipped: {names}.</source>
        <translation>Se han omitido las columnas de listas o de datos binarios: {names}.</translation>
    </message>
    <message>
        <source>Columns that were not trained on</source>
        <translation>Columnas ajenas al entrenamiento</translation>
    </message>
    <message>
        <source>Comma</source>
        <translation>Coma</translation>
    </message>
    <message>
        <source>Comma (1,5)</source>
        <translation>Coma (1,5)</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>Comandos</translation>
    </message>
    <message>
        <source>Command pane</source>
        <translation>Panel de comandos</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>Comparar</translation>
    </message>
    <message>
        <source>Competing neurons</source>
        <translation>Neuronas que compiten</translation>
    </message>
    <message>
        <source>Competitive layer</source>
        <translation>Capa competitiva</translation>
    </message>
    <message>
        <source>Competitive network</source>
        <translation>Red competitiva</translation>
    </message>
    <message>
        <source>Complete</source>
        <translation>Completo</translation>
    </message>
    <message>
        <source>Component planes</source>
        <translation>Planos de componentes</translation>
    </message>
    <message>
        <source>Component {n}</source>
        <translation>Componente {n}</translation>
    </message>
    <message>
        <source>Component {n} ({share}%)</source>
        <translation>Componente {n} ({share}&#xa0;%)</translation>
    </message>
    <message>
        <source>Components</source>
        <translation>Componentes</translation>
    </message>
    <message>
        <source>Confusion matrix</source>
        <translation>Matriz de confusión</translation>
    </message>
    <message>
        <source>Connect the inputs and every layer to all the later layers, not only to the next.</source>
        <translation>Conecta las entradas y cada capa con todas las capas posteriores, no solo con la siguiente.</translation>
    </message>
    <message>
        <source>Conscience rate</source>
        <translation>Factor de conciencia</translation>
    </message>
    <message>
        <source>Constant</source>
        <translation>Constante</translation>
    </message>
    <message>
        <source>Continue a time series with a saved network.</source>
        <translation>Continúa una serie temporal con una red guardada.</translation>
    </message>
    <message>
        <source>Converged</source>
        <translation>Convergió</translation>
    </message>
    <message>
        <source>Convolution {n}</source>
        <translation>Convolución {n}</translation>
    </message>
    <message>
        <source>Convolutional network</source>
        <translation>Red convolucional</translation>
    </message>
    <message>
        <source>Convolutional networks need PyTorch. Run {command} in the project&apos;s folder, then start again.</source>
        <translation>Las redes convolucionales necesitan PyTorch. Ejecuta {command} en la carpeta del proyecto y vuelve a abrir el programa.</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Copiar</translation>
    </message>
    <message>
        <source>Copy details</source>
        <translation>Copiar los detalles</translation>
    </message>
    <message>
        <source>Copying</source>
        <translation>Copiando</translation>
    </message>
    <message>
        <source>Core point</source>
        <translation>Punto central</translation>
    </message>
    <message>
        <source>Correlation</source>
        <translation>Correlación</translation>
    </message>
    <message>
        <source>Correlation matrix</source>
        <translation>Matriz de correlación</translation>
    </message>
    <message>
        <source>Cosine</source>
        <translation>Coseno</translation>
    </message>
    <message>
        <source>Cosine rises during the first tenth of the run, then falls to a hundredth.</source>
        <translation>El coseno sube durante la primera décima parte del entrenamiento y luego baja hasta una centésima.</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>Coste</translation>
    </message>
    <message>
        <source>Could not download {name} from Hugging Face. Check the connection, or choose a folder that holds its {file}.</source>
        <translation>No se ha podido descargar {name} de Hugging Face. Revisa la conexión o elige una carpeta que contenga su {file}.</translation>
    </message>
    <message>
        <source>Could not read or write a file: {reason}.</source>
        <translation>No se ha podido leer o escribir un archivo: {reason}.</translation>
    </message>
    <message>
        <source>Could not read {path}: {reason}.</source>
        <translation>No se ha podido leer {path}: {reason}.</translation>
    </message>
    <message>
        <source>Could not write {path}: {reason}.</source>
        <translation>No se ha podido escribir {path}: {reason}.</translation>
    </message>
    <message>
        <source>Course</source>
        <translation>Curso</translation>
    </message>
    <message>
        <source>Course, 27 points</source>
        <translation>Curso, 27 puntos</translation>
    </message>
    <message>
        <source>Course, 9 points</source>
        <translation>Curso, 9 puntos</translation>
    </message>
    <message>
        <source>Create</source>
        <translation>Crear</translation>
    </message>
    <message>
        <source>Create a map first…</source>
        <translation>Crear antes un mapa…</translation>
    </message>
    <message>
        <source>Create a network by clicking, watch it learn, and export its weights.</source>
        <translation>Crea una red con unos clics, mira cómo aprende y exporta sus pesos.</translation>
    </message>
    <message>
        <source>Create and train</source>
        <translation>Crear y entrenar</translation>
    </message>
    <message>
        <source>Create another network on the same data to compare it with this one.</source>
        <translation>Crea otra red con los mismos datos para compararla con esta.</translation>
    </message>
    <message>
        <source>Creating the network</source>
        <translation>Creando la red</translation>
    </message>
    <message>
        <source>Crop and light each training image differently every time, so that it cannot be memorised.</source>
        <translation>Recorta e ilumina cada imagen de entrenamiento de otra forma cada vez, para que no pueda memorizarse.</translation>
    </message>
    <message>
        <source>Cross-validate</source>
        <translation>Validación cruzada</translation>
    </message>
    <message>
        <source>Cross-validation</source>
        <translation>Validación cruzada</translation>
    </message>
    <message>
        <source>Custom</source>
        <translation>Personalizado</translation>
    </message>
    <message>
        <source>Cut the tree</source>
        <translation>Cortar el árbol</translation>
    </message>
    <message>
        <source>DBSCAN</source>
        <translation>DBSCAN</translation>
    </message>
    <message>
        <source>Damping μ</source>
        <translation>Amortig. μ</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>Oscuro</translation>
    </message>
    <message>
        <source>Dask scheduler</source>
        <translation>Planificador Dask</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>Datos</translation>
    </message>
    <message>
        <source>Data and networks</source>
        <translation>Datos y redes</translation>
    </message>
    <message>
        <source>Data and weights</source>
        <translation>Datos y pesos</translation>
    </message>
    <message>
        <source>Data changed</source>
        <translation>Cambio de datos</translation>
    </message>
    <message>
        <source>Dates</source>
        <translation>Fechas</translation>
    </message>
    <message>
        <source>Davies–Bouldin</source>
        <translation>Davies–Bouldin</translation>
    </message>
    <message>
        <source>Day first</source>
        <translation>Primero el día</translation>
    </message>
    <message>
        <source>Dead neurons</source>
        <translation>Neuronas muertas</translation>
    </message>
    <message>
        <source>Decimal mark</source>
        <translation>Signo decimal</translation>
    </message>
    <message>
        <source>Decision line</source>
        <translation>Recta de decisión</translation>
    </message>
    <message>
        <source>Decision tree</source>
        <translation>Árbol de decisión</translation>
    </message>
    <message>
        <source>Degree</source>
        <translation>Grado</translation>
    </message>
    <message>
        <source>Degrees</source>
        <translation>Grados</translation>
    </message>
    <message>
        <source>Delay</source>
        <translation>Retardo</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Eliminar</translation>
    </message>
    <message>
        <source>Delete rows</source>
        <translation>Eliminar filas</translation>
    </message>
    <message>
        <source>Delete rows: {rows}</source>
        <translation>Eliminar filas: {rows}</translation>
    </message>
    <message>
        <source>Delete the selected rows</source>
        <translation>Eliminar las filas seleccionadas</translation>
    </message>
    <message>
        <source>Delete {name}</source>
        <translation>Eliminar {name}</translation>
    </message>
    <message>
        <source>Dendrogram</source>
        <translation>Dendrograma</translation>
    </message>
    <message>
        <source>Dense layer</source>
        <translation>Capa densa</translation>
    </message>
    <message>
        <source>Dense neurons</source>
        <translation>Neuronas densas</translation>
    </message>
    <message>
        <source>Dense regions</source>
        <translation>Regiones densas</translation>
    </message>
    <message>
        <source>Depth</source>
        <translation>Profundidad</translation>
    </message>
    <message>
        <source>Derive a column</source>
        <translation>Derivar una columna</translation>
    </message>
    <message>
        <source>Derive a column…</source>
        <translation>Derivar una columna…</translation>
    </message>
    <message>
        <source>Derive {name} = {formula}</source>
        <translation>Derivar {name} = {formula}</translation>
    </message>
    <message>
        <source>Descending</source>
        <translation>De mayor a menor</translation>
    </message>
    <message>
        <source>Descriptive only: the column made the clusters.</source>
        <translation>Solo descriptivo: la columna se usó para formar los grupos.</translation>
    </message>
    <message>
        <source>Detection limits</source>
        <translation>Límites de detección</translation>
    </message>
    <message>
        <source>Detection limits for columns that do not exist: {names}.</source>
        <translation>Límites de detección de columnas que no existen: {names}.</translation>
    </message>
    <message>
        <source>Diagram</source>
        <translation>Diagrama</translation>
    </message>
    <message>
        <source>Difference step σ</source>
        <translation>Incremento σ</translation>
    </message>
    <message>
        <source>Digits</source>
        <translation>Dígitos</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>Descartar</translation>
    </message>
    <message>
        <source>Discard it</source>
        <translation>Descartarlo</translation>
    </message>
    <message>
        <source>Display label</source>
        <translation>Rótulo</translation>
    </message>
    <message>
        <source>Display labels</source>
        <translation>Rótulos</translation>
    </message>
    <message>
        <source>Display labels…</source>
        <translation>Rótulos…</translation>
    </message>
    <message>
        <source>Distance</source>
        <translation>Distancia</translation>
    </message>
    <message>
        <source>Distance between neighbours</source>
        <translation>Distancia entre vecinas</translation>
    </message>
    <message>
        <source>Distance to the 5th nearest row (scaled units)</source>
        <translation>Distancia a la 5.ª fila más cercana (escalada)</translation>
    </message>
    <message>
        <source>Distance to the winner (scaled units)</source>
        <translation>Distancia a la ganadora (escalada)</translation>
    </message>
    <message>
        <source>Distance: {value}</source>
        <translation>Distancia: {value}</translation>
    </message>
    <message>
        <source>Distances</source>
        <translation>Distancias</translation>
    </message>
    <message>
        <source>Distances and outputs</source>
        <translation>Distancias y salidas</translation>
    </message>
    <message>
        <source>Distinct values: {n}</source>
        <translation>Valores distintos: {n}</translation>
    </message>
    <message>
        <source>Distributed delay</source>
        <translation>Retardos distribuidos</translation>
    </message>
    <message>
        <source>Divide the learning rate by ten.</source>
        <translation>Divide por diez el factor de aprendizaje.</translation>
    </message>
    <message>
        <source>Divisive</source>
        <translation>Divisivo</translation>
    </message>
    <message>
        <source>Does not settle</source>
        <translation>No se estabiliza</translation>
    </message>
    <message>
        <source>Don&apos;t save</source>
        <translation>No guardar</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Listo</translation>
    </message>
    <message>
        <source>Double-click a name to change it.</source>
        <translation>Haz doble clic en un nombre para cambiarlo.</translation>
    </message>
    <message>
        <source>Double-click a value to change it, or paste cells from a spreadsheet.</source>
        <translation>Haz doble clic en un valor para cambiarlo, o pega celdas de una hoja de cálculo.</translation>
    </message>
    <message>
        <source>Drag on the sheet to paint. The wheel zooms, and the right button pans.</source>
        <translation>Arrastra sobre el lienzo para pintar. La rueda amplía y el botón derecho desplaza.</translation>
    </message>
    <message>
        <source>Drag to move the line.</source>
        <translation>Arrastra para mover la recta.</translation>
    </message>
    <message>
        <source>Drag to rotate the line.</source>
        <translation>Arrastra para girar la recta.</translation>
    </message>
    <message>
        <source>Draw a sample or simulate a dataset to see it here.</source>
        <translation>Dibuja una muestra o simula un conjunto de datos para verlo aquí.</translation>
    </message>
    <message>
        <source>Draw every figure from the thread that drew the first one.</source>
        <translation>Dibuja todas las figuras desde el hilo que dibujó la primera.</translation>
    </message>
    <message>
        <source>Drop an image here to classify it.</source>
        <translation>Suelta aquí una imagen para clasificarla.</translation>
    </message>
    <message>
        <source>Drop the row</source>
        <translation>Descartar la fila</translation>
    </message>
    <message>
        <source>Dropout</source>
        <translation>Dropout</translation>
    </message>
    <message>
        <source>Dropout multiplies each hidden output by a mask before the next layer.</source>
        <translation>El dropout multiplica cada salida oculta por una máscara antes de la capa siguiente.</translation>
    </message>
    <message>
        <source>Duplicate</source>
        <translation>Duplicar</translation>
    </message>
    <message>
        <source>Each centre must be a row of {n} numbers.</source>
        <translation>Cada centro debe ser una fila de {n} números.</translation>
    </message>
    <message>
        <source>Each centroid moves to its samples&apos; mean</source>
        <translation>Cada centroide va a la media de sus muestras</translation>
    </message>
    <message>
        <source>Each column of {name} is taken as a sample.</source>
        <translation>Cada columna de {name} se toma como una muestra.</translation>
    </message>
    <message>
        <source>Each distinct row was stored as a pattern of −1 and 1, with every column divided at the midpoint of its range.</source>
        <translation>Cada fila distinta se guardó como un patrón de −1 y 1, dividiendo cada columna por el punto medio de su rango.</translation>
    </message>
    <message>
        <source>Each hidden layer reads its own outputs at several earlier steps.</source>
        <translation>Cada capa oculta lee sus propias salidas de varios pasos anteriores.</translation>
    </message>
    <message>
        <source>Each input is averaged over the samples that have it.</source>
        <translation>Cada entrada se promedia entre las muestras que la tienen.</translation>
    </message>
    <message>
        <source>Each neuron answers to the samples near its centre, and a linear layer adds the answers.</source>
        <translation>Cada neurona responde a las muestras cercanas a su centro, y una capa lineal suma las respuestas.</translation>
    </message>
    <message>
        <source>Each neuron stands for a class. It moves toward its own samples and away from others.</source>
        <translation>Cada neurona representa una clase. Se acerca a sus muestras y se aleja de las demás.</translation>
    </message>
    <message>
        <source>Each new column takes over the role of its source. Scaling, robust scaling included, is chosen with the network.</source>
        <translation>Cada columna nueva toma el papel de su original. La escala, incluida la robusta, se elige con la red.</translation>
    </message>
    <message>
        <source>Each of these is one class, with the folders inside it: {names}.</source>
        <translation>Cada una de estas es una clase, junto con las carpetas que contiene: {names}.</translation>
    </message>
    <message>
        <source>Each of {matches} could be “{name}”. Rename one.</source>
        <translation>Cualquiera de {matches} podría ser «{name}». Cambia el nombre de una.</translation>
    </message>
    <message>
        <source>Each of {names} could be the data.</source>
        <translation>Los datos podrían ser cualquiera de {names}.</translation>
    </message>
    <message>
        <source>Each of {names} could be the targets.</source>
        <translation>Cualquiera de {names} podría contener los objetivos.</translation>
    </message>
    <message>
        <source>Each pair</source>
        <translation>Cada par</translation>
    </message>
    <message>
        <source>Each pie shows the rows of one location.</source>
        <translation>Cada círculo muestra las filas de una ubicación.</translation>
    </message>
    <message>
        <source>Each row&apos;s set was given with the network.</source>
        <translation>El conjunto de cada fila venía dado con la red.</translation>
    </message>
    <message>
        <source>Each sample joins its nearest centroid, and each centroid moves to its samples&apos; mean.</source>
        <translation>Cada muestra se une a su centroide más cercano, y cada centroide va a la media de sus muestras.</translation>
    </message>
    <message>
        <source>Each sample joins its nearest centroid. Then each centroid moves to its samples&apos; mean.</source>
        <translation>Cada muestra se une a su centroide más cercano. Después cada centroide va a la media de sus muestras.</translation>
    </message>
    <message>
        <source>Each step shrinks the weights by this times the learning rate.</source>
        <translation>Cada paso encoge los pesos en este valor por el factor de aprendizaje.</translation>
    </message>
    <message>
        <source>Each swept name must be a parameter, given once: {names}.</source>
        <translation>Cada nombre del barrido debe ser un parámetro y aparecer una sola vez: {names}.</translation>
    </message>
    <message>
        <source>Each target must be a column with one 1 among zeros. Use ind2vec.</source>
        <translation>Cada objetivo debe ser una columna con un solo 1 entre ceros. Usa ind2vec.</translation>
    </message>
    <message>
        <source>Each weight&apos;s slope also includes its penalty.</source>
        <translation>La derivada de cada peso incluye también su penalización.</translation>
    </message>
    <message>
        <source>Each weight&apos;s step Δ grows while its slope keeps its sign, and shrinks when that changes.</source>
        <translation>El paso Δ de cada peso crece mientras su derivada conserva el signo, y se reduce cuando este cambia.</translation>
    </message>
    <message>
        <source>Each {name} was a separate series.</source>
        <translation>Cada valor de {name} formó una serie distinta.</translation>
    </message>
    <message>
        <source>Early stopping</source>
        <translation>Parada temprana</translation>
    </message>
    <message>
        <source>Easy to read</source>
        <translation>Fácil de leer</translation>
    </message>
    <message>
        <source>Edit a cell</source>
        <translation>Editar una celda</translation>
    </message>
    <message>
        <source>Edit the figure</source>
        <translation>Editar la figura</translation>
    </message>
    <message>
        <source>Edit the figure…</source>
        <translation>Editar la figura…</translation>
    </message>
    <message>
        <source>Edit the step</source>
        <translation>Editar el paso</translation>
    </message>
    <message>
        <source>Edit weights</source>
        <translation>Editar los pesos</translation>
    </message>
    <message>
        <source>Effect size</source>
        <translation>Tamaño del efecto</translation>
    </message>
    <message>
        <source>Effective parameters</source>
        <translation>Parámetros efectivos</translation>
    </message>
    <message>
        <source>Elman</source>
        <translation>Red de Elman</translation>
    </message>
    <message>
        <source>Empty cells</source>
        <translation>Celdas vacías</translation>
    </message>
    <message>
        <source>Empty cells (—) are left out of distances and updates.</source>
        <translation>Las celdas vacías (—) se omiten en las distancias y las actualizaciones.</translation>
    </message>
    <message>
        <source>Empty cells filled with the column&apos;s mean: {n}.</source>
        <translation>Celdas vacías: {n}. Se rellenaron con la media de su columna.</translation>
    </message>
    <message>
        <source>Empty cells left out of distances and updates: {n}.</source>
        <translation>Celdas vacías omitidas en las distancias y las actualizaciones: {n}.</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>Codificación</translation>
    </message>
    <message>
        <source>End of the data</source>
        <translation>Final de los datos</translation>
    </message>
    <message>
        <source>Energy</source>
        <translation>Energía</translation>
    </message>
    <message>
        <source>Energy: {start} → {end}</source>
        <translation>Energía: {start} → {end}</translation>
    </message>
    <message>
        <source>Enlarge or restore</source>
        <translation>Ampliar o restaurar</translation>
    </message>
    <message>
        <source>Entropy</source>
        <translation>Entropía</translation>
    </message>
    <message>
        <source>Epoch</source>
        <translation>Época</translation>
    </message>
    <message>
        <source>Epoch {epoch}, step {n} of {total}</source>
        <translation>Época {epoch}, paso {n} de {total}</translation>
    </message>
    <message>
        <source>Epoch {n}</source>
        <translation>Época {n}</translation>
    </message>
    <message>
        <source>Epoch {n} / {total}</source>
        <translation>Época {n} / {total}</translation>
    </message>
    <message>
        <source>Epoch {requested} is not stored, and recomputing it does not match the stored curve. The nearest stored epoch, {stored}, is used.</source>
        <translation>La época {requested} no está guardada, y al recalcularla no coincide con la curva guardada. Se usa la época guardada más cercana, la {stored}.</translation>
    </message>
    <message>
        <source>Epochs</source>
        <translation>Épocas</translation>
    </message>
    <message>
        <source>Erase</source>
        <translation>Borrar</translation>
    </message>
    <message>
        <source>Erase the drawing</source>
        <translation>Borrar el dibujo</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>Error</translation>
    </message>
    <message>
        <source>Error (%)</source>
        <translation>Error (%)</translation>
    </message>
    <message>
        <source>Error = actual − predicted</source>
        <translation>Error = real − predicho</translation>
    </message>
    <message>
        <source>Error against noise</source>
        <translation>Error frente al ruido</translation>
    </message>
    <message>
        <source>Error autocorrelation</source>
        <translation>Autocorrelación del error</translation>
    </message>
    <message>
        <source>Error curves</source>
        <translation>Curvas de error</translation>
    </message>
    <message>
        <source>Error e = t − a</source>
        <translation>Error e = t − a</translation>
    </message>
    <message>
        <source>Error histogram</source>
        <translation>Histograma de errores</translation>
    </message>
    <message>
        <source>Error per cell</source>
        <translation>Error por celda</translation>
    </message>
    <message>
        <source>Error per epoch</source>
        <translation>Error por época</translation>
    </message>
    <message>
        <source>Error surface</source>
        <translation>Superficie de error</translation>
    </message>
    <message>
        <source>Errors e = t − a</source>
        <translation>Errores e = t − a</translation>
    </message>
    <message>
        <source>Estimated from {n} rows.</source>
        <translation>Estimada con {n} filas.</translation>
    </message>
    <message>
        <source>Euclidean</source>
        <translation>Euclídea</translation>
    </message>
    <message>
        <source>Euclidean compares positions. Cosine compares directions and ignores size.</source>
        <translation>La euclídea compara posiciones. La del coseno compara direcciones, sin atender al tamaño.</translation>
    </message>
    <message>
        <source>Evaluate</source>
        <translation>Evaluar</translation>
    </message>
    <message>
        <source>Every column is trained on.</source>
        <translation>Se entrena con todas las columnas.</translation>
    </message>
    <message>
        <source>Every row has an empty cell, so none is left to train on.</source>
        <translation>Todas las filas tienen alguna celda vacía, así que no queda ninguna para entrenar.</translation>
    </message>
    <message>
        <source>Every row is noise, so there are no clusters to describe.</source>
        <translation>Todas las filas son ruido, así que no hay grupos que describir.</translation>
    </message>
    <message>
        <source>Every sample</source>
        <translation>Cada muestra</translation>
    </message>
    <message>
        <source>Every sample finds its winner. Then each neuron moves to a mean of the samples, in which those that were won nearby on the map count most.</source>
        <translation>Cada muestra busca su ganadora. Después cada neurona va a una media de las muestras en la que pesan más las ganadas cerca de ella en el mapa.</translation>
    </message>
    <message>
        <source>Every sample goes to the nearest prototype. Choose any sample to see how.</source>
        <translation>Cada muestra va al prototipo más cercano. Elige una cualquiera para ver cómo.</translation>
    </message>
    <message>
        <source>Every setting failed.</source>
        <translation>Han fallado todas las configuraciones.</translation>
    </message>
    <message>
        <source>Every time step of a sequence must have the same size.</source>
        <translation>Todos los pasos de tiempo de una secuencia deben tener el mismo tamaño.</translation>
    </message>
    <message>
        <source>Every training sample votes for its class, and the nearer ones count more.</source>
        <translation>Cada muestra de entrenamiento vota por su clase, y las más cercanas cuentan más.</translation>
    </message>
    <message>
        <source>Exact</source>
        <translation>Exacta</translation>
    </message>
    <message>
        <source>Example</source>
        <translation>Ejemplo</translation>
    </message>
    <message>
        <source>Example: {name}</source>
        <translation>Ejemplo: {name}</translation>
    </message>
    <message>
        <source>Examples</source>
        <translation>Ejemplos</translation>
    </message>
    <message>
        <source>Excel workbook</source>
        <translation>Libro de Excel</translation>
    </message>
    <message>
        <source>Expansion</source>
        <translation>Expansión</translation>
    </message>
    <message>
        <source>Explained variance</source>
        <translation>Varianza explicada</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>Exportar</translation>
    </message>
    <message>
        <source>Export profiles</source>
        <translation>Exportar perfiles</translation>
    </message>
    <message>
        <source>Export stability</source>
        <translation>Exportar la estabilidad</translation>
    </message>
    <message>
        <source>Export the list</source>
        <translation>Exportar la lista</translation>
    </message>
    <message>
        <source>Export the table</source>
        <translation>Exportar la tabla</translation>
    </message>
    <message>
        <source>Export the tests</source>
        <translation>Exportar las pruebas</translation>
    </message>
    <message>
        <source>Export with filled cells</source>
        <translation>Exportar con celdas rellenadas</translation>
    </message>
    <message>
        <source>Export {name}</source>
        <translation>Exportar {name}</translation>
    </message>
    <message>
        <source>Exported {name}.</source>
        <translation>Se ha exportado {name}.</translation>
    </message>
    <message>
        <source>Exporting {name}</source>
        <translation>Exportando {name}</translation>
    </message>
    <message>
        <source>F1</source>
        <translation>F1</translation>
    </message>
    <message>
        <source>F1 after matching</source>
        <translation>F1 tras emparejar</translation>
    </message>
    <message>
        <source>False positive rate</source>
        <translation>Tasa de falsos positivos</translation>
    </message>
    <message>
        <source>Fast arithmetic</source>
        <translation>Aritmética rápida</translation>
    </message>
    <message>
        <source>Faster</source>
        <translation>Más rápido</translation>
    </message>
    <message>
        <source>Feature maps</source>
        <translation>Mapas de rasgos</translation>
    </message>
    <message>
        <source>Feedback delays</source>
        <translation>Retardos de realimentación</translation>
    </message>
    <message>
        <source>Files skipped because they could not be read as images: {n} ({names}).</source>
        <translation>Archivos omitidos porque no se han podido leer como imágenes: {n} ({names}).</translation>
    </message>
    <message>
        <source>Fill with the mean</source>
        <translation>Rellenar con la media</translation>
    </message>
    <message>
        <source>Filter rows</source>
        <translation>Filtrar filas</translation>
    </message>
    <message>
        <source>Filter rows…</source>
        <translation>Filtrar filas…</translation>
    </message>
    <message>
        <source>Filter size</source>
        <translation>Tamaño del filtro</translation>
    </message>
    <message>
        <source>Filter {n}</source>
        <translation>Filtro {n}</translation>
    </message>
    <message>
        <source>Filters</source>
        <translation>Filtros</translation>
    </message>
    <message>
        <source>Filters shown: {n} of {total}</source>
        <translation>Filtros mostrados: {n} de {total}</translation>
    </message>
    <message>
        <source>Filters slide over an image and learn the features that tell its class.</source>
        <translation>Unos filtros recorren la imagen y aprenden los rasgos que delatan su clase.</translation>
    </message>
    <message>
        <source>Final radius</source>
        <translation>Radio final</translation>
    </message>
    <message>
        <source>Final rate</source>
        <translation>Factor final</translation>
    </message>
    <message>
        <source>Finds clusters of any shape and of uneven density, with no radius to choose.</source>
        <translation>Encuentra grupos de cualquier forma y de densidad desigual, sin tener que elegir un radio.</translation>
    </message>
    <message>
        <source>Finest</source>
        <translation>Los más finos</translation>
    </message>
    <message>
        <source>Finished: {n} of {total}. Click a point or a row to choose it.</source>
        <translation>Terminados: {n} de {total}. Haz clic en un punto o en una fila para elegir uno.</translation>
    </message>
    <message>
        <source>Finished: {n} of {total}…</source>
        <translation>Terminados: {n} de {total}…</translation>
    </message>
    <message>
        <source>First epoch</source>
        <translation>Primera época</translation>
    </message>
    <message>
        <source>First stride</source>
        <translation>Primer salto</translation>
    </message>
    <message>
        <source>First values: {values}. Missing values: {n}. Role: {role}.</source>
        <translation>Primeros valores: {values}. Valores ausentes: {n}. Papel: {role}.</translation>
    </message>
    <message>
        <source>First {shown} of {n} rows</source>
        <translation>Primeras {shown} de {n} filas</translation>
    </message>
    <message>
        <source>Fitted curve</source>
        <translation>Curva ajustada</translation>
    </message>
    <message>
        <source>Fitted surface</source>
        <translation>Superficie ajustada</translation>
    </message>
    <message>
        <source>Five neurons share out the course&apos;s 27 points.</source>
        <translation>Cinco neuronas se reparten los 27 puntos del curso.</translation>
    </message>
    <message>
        <source>Fixes every random choice: the same seed gives the same network.</source>
        <translation>Fija todas las decisiones al azar: la misma semilla da la misma red.</translation>
    </message>
    <message>
        <source>Flatten</source>
        <translation>Aplanado</translation>
    </message>
    <message>
        <source>Flattening passes on every value. Averaging each feature map needs far fewer weights.</source>
        <translation>El aplanado transmite todos los valores. El promedio de cada mapa de rasgos necesita muchos menos pesos.</translation>
    </message>
    <message>
        <source>Fletcher–Reeves</source>
        <translation>Fletcher–Reeves</translation>
    </message>
    <message>
        <source>Fold</source>
        <translation>Pliegue</translation>
    </message>
    <message>
        <source>Fold {n}</source>
        <translation>Pliegue {n}</translation>
    </message>
    <message>
        <source>Folder of the base</source>
        <translation>Carpeta de la base</translation>
    </message>
    <message>
        <source>Folds</source>
        <translation>Pliegues</translation>
    </message>
    <message>
        <source>Follow the system</source>
        <translation>Según el sistema</translation>
    </message>
    <message>
        <source>For example: Ca / Mg</source>
        <translation>Por ejemplo: Ca / Mg</translation>
    </message>
    <message>
        <source>For example: depth &gt; 20 and site != &apos;W07&apos;</source>
        <translation>Por ejemplo: profundidad &gt; 20 and pozo != &apos;W07&apos;</translation>
    </message>
    <message>
        <source>For the textbook&apos;s step on one sample at a time, choose the Course preset.</source>
        <translation>Para ver el paso clásico, muestra a muestra, elige el preajuste Curso.</translation>
    </message>
    <message>
        <source>Forecast</source>
        <translation>Pronóstico</translation>
    </message>
    <message>
        <source>Forecast values</source>
        <translation>Valores del pronóstico</translation>
    </message>
    <message>
        <source>Formula</source>
        <translation>Fórmula</translation>
    </message>
    <message>
        <source>Formulas</source>
        <translation>Fórmulas</translation>
    </message>
    <message>
        <source>Forty neurons in a loop follow a circle.</source>
        <translation>Cuarenta neuronas enlazadas siguen un círculo.</translation>
    </message>
    <message>
        <source>Forward: {layer}</source>
        <translation>Hacia delante: {layer}</translation>
    </message>
    <message>
        <source>Fraction of stable patterns</source>
        <translation>Fracción de patrones estables</translation>
    </message>
    <message>
        <source>From</source>
        <translation>Desde</translation>
    </message>
    <message>
        <source>From first to last</source>
        <translation>En orden</translation>
    </message>
    <message>
        <source>From neuron {a} to neuron {b}: {distance}</source>
        <translation>De la neurona {a} a la {b}: {distance}</translation>
    </message>
    <message>
        <source>From {low} to {high}</source>
        <translation>De {low} a {high}</translation>
    </message>
    <message>
        <source>From {low} to {high}
Rows: {n}</source>
        <translation>De {low} a {high}
Filas: {n}</translation>
    </message>
    <message>
        <source>Function per layer</source>
        <translation>Función por capa</translation>
    </message>
    <message>
        <source>Gamma</source>
        <translation>Gamma</translation>
    </message>
    <message>
        <source>Gaussian</source>
        <translation>Gaussiana</translation>
    </message>
    <message>
        <source>Gaussian fades with distance on the map. Bubble moves all neurons within the radius alike.</source>
        <translation>La gaussiana se atenúa con la distancia en el mapa. La burbuja mueve por igual todas las neuronas dentro del radio.</translation>
    </message>
    <message>
        <source>Generate data</source>
        <translation>Generar datos</translation>
    </message>
    <message>
        <source>Generate…</source>
        <translation>Generar…</translation>
    </message>
    <message>
        <source>Geometric</source>
        <translation>Geométrica</translation>
    </message>
    <message>
        <source>Give at least one value of a parameter, or some seeds, to try.</source>
        <translation>Indica al menos un valor de un parámetro, o algunas semillas, que probar.</translation>
    </message>
    <message>
        <source>Give each detection limit as a column and a number of 0 or more, such as As=0.01;Mo=2.</source>
        <translation>Indica cada límite de detección con una columna y un número mayor o igual que 0, como As=0,01;Mo=2.</translation>
    </message>
    <message>
        <source>Give either --init or --set {name}, not both.</source>
        <translation>Usa --init o --set {name}, pero no ambos.</translation>
    </message>
    <message>
        <source>Give the filters of 1 to {most} blocks, such as 32, 64.</source>
        <translation>Indica los filtros de entre 1 y {most} bloques, por ejemplo 32, 64.</translation>
    </message>
    <message>
        <source>Give {names} in the order of its outputs with --classes (in Python, the argument classes).</source>
        <translation>Indica {names} en el orden de sus salidas con --classes (en Python, el argumento classes).</translation>
    </message>
    <message>
        <source>Given weights</source>
        <translation>Pesos dados</translation>
    </message>
    <message>
        <source>Go to tab</source>
        <translation>Ir a la pestaña</translation>
    </message>
    <message>
        <source>Goal</source>
        <translation>Error deseado</translation>
    </message>
    <message>
        <source>Gradient descent</source>
        <translation>Por gradiente</translation>
    </message>
    <message>
        <source>Group sizes</source>
        <translation>Tamaños</translation>
    </message>
    <message>
        <source>Groups</source>
        <translation>Estructura</translation>
    </message>
    <message>
        <source>Groups of fewer samples than this count as noise.</source>
        <translation>Los grupos con menos muestras que este número cuentan como ruido.</translation>
    </message>
    <message>
        <source>Grow</source>
        <translation>Expandir</translation>
    </message>
    <message>
        <source>Growing</source>
        <translation>Creciente</translation>
    </message>
    <message>
        <source>HDBSCAN</source>
        <translation>HDBSCAN</translation>
    </message>
    <message>
        <source>HDBSCAN needs at least {k} rows here, not {n} sample(s).</source>
        <translation>HDBSCAN necesita aquí al menos {k} filas, no {n}.</translation>
    </message>
    <message>
        <source>Half the limit</source>
        <translation>La mitad del límite</translation>
    </message>
    <message>
        <source>Header row</source>
        <translation>Fila de encabezado</translation>
    </message>
    <message>
        <source>Choose a number from 1 to {n}.</source>
        <translation>Elige un número entre 1 y {n}.</translation>
    </message>
    <message>
        <source>--filter selects rows.</source>
        <translation>--filter selecciona filas.</translation>
    </message>
    <message>
        <source>A code that marks a missing value, such as -999. Separate several with “;”.</source>
        <translation>Un valor que representa un hueco, como -999. Si son varios, sepáralos con «;».</translation>
    </message>
    <message>
        <source>A series needs one row per time step. Read the data with each column as a sample.</source>
        <translation>Una serie necesita una fila por paso de tiempo. Lee los datos tomando cada columna como una muestra.</translation>
    </message>
    <message>
        <source>A sheet reaches row {row} and column {column}, but is nearly empty. Delete the stray cells far from the table, or copy the table to a new file.</source>
        <translation>Una hoja llega hasta la fila {row} y la columna {column}, pero está casi vacía. Elimina las celdas sueltas alejadas de la tabla, o copia la tabla a un archivo nuevo.</translation>
    </message>
    <message>
        <source>Another command is writing {path}. If none is, delete {lock}.</source>
        <translation>Otro comando está escribiendo {path}. Si no es así, elimina {lock}.</translation>
    </message>
    <message>
        <source>Automatic uses the rate of the weights. With 0 the biases keep their values.</source>
        <translation>En automático se usa el factor de los pesos. Con 0, los sesgos conservan sus valores.</translation>
    </message>
    <message>
        <source>Before the first step, a hidden layer&apos;s outputs are 0, and a fed-back output is q.</source>
        <translation>Antes del primer paso, las salidas de una capa oculta valen 0, y una salida realimentada vale q.</translation>
    </message>
    <message>
        <source>C: the price of each training error. A high cost fits the samples closely. Automatic is 1, or 1000 for a truth table.</source>
        <translation>C: el precio de cada error de entrenamiento. Un coste alto se ciñe mucho a las muestras. En automático es 1, o 1000 para una tabla de verdad.</translation>
    </message>
    <message>
        <source>CSV for a Spanish spreadsheet: semicolons and decimal commas</source>
        <translation>CSV para una hoja de cálculo en español: punto y coma, y coma decimal</translation>
    </message>
    <message>
        <source>Category numbers</source>
        <translation>Números de categoría</translation>
    </message>
    <message>
        <source>Changing “{name}” reinitialised the network. Undo brings the trained one back.</source>
        <translation>Al cambiar «{name}», la red ha empezado de cero. Con Deshacer recuperas la entrenada.</translation>
    </message>
    <message>
        <source>Choose a parameter and its values, then press “Run the sweep”. This network is not changed.</source>
        <translation>Elige un parámetro y sus valores, y pulsa «Lanzar el barrido». Esta red no cambia.</translation>
    </message>
    <message>
        <source>Choose a sample</source>
        <translation>Elegir una muestra</translation>
    </message>
    <message>
        <source>Choose a sample from 1 to {n}.</source>
        <translation>Elige una muestra entre 1 y {n}.</translation>
    </message>
    <message>
        <source>Choose some data first.</source>
        <translation>Elige antes unos datos.</translation>
    </message>
    <message>
        <source>Class of new samples</source>
        <translation>Clase de las muestras nuevas</translation>
    </message>
    <message>
        <source>Click or drag on the plot of the data to add samples. Give the command again to stop.</source>
        <translation>Haz clic o arrastra en el gráfico de los datos para añadir muestras. Repite la orden para terminar.</translation>
    </message>
    <message>
        <source>Click or drag over samples to erase them. Give the command again to stop.</source>
        <translation>Haz clic o arrastra sobre las muestras para borrarlas. Repite la orden para terminar.</translation>
    </message>
    <message>
        <source>Close fit</source>
        <translation>Ajuste fino</translation>
    </message>
    <message>
        <source>Cluster stability (CSV)</source>
        <translation>Estabilidad de los grupos (CSV)</translation>
    </message>
    <message>
        <source>Clusters: {n}</source>
        <translation>Grupos: {n}</translation>
    </message>
    <message>
        <source>Cohesion</source>
        <translation>Cohesión</translation>
    </message>
    <message>
        <source>Cohesion adds {value} to h where this is the winner&apos;s nearest neighbour. Samples: {n}.</source>
        <translation>La cohesión suma {value} a h cuando esta es la vecina más cercana de la ganadora. Muestras: {n}.</translation>
    </message>
    <message>
        <source>Compiling for this computer (first use only)</source>
        <translation>Compilando para este equipo (solo la primera vez)</translation>
    </message>
    <message>
        <source>Compute again</source>
        <translation>Volver a calcular</translation>
    </message>
    <message>
        <source>Computing</source>
        <translation>Calculando</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>Índice</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>Copiados</translation>
    </message>
    <message>
        <source>Copy details for a bug report</source>
        <translation>Copiar los detalles para un informe de error</translation>
    </message>
    <message>
        <source>Copy figure</source>
        <translation>Copiar la figura</translation>
    </message>
    <message>
        <source>Ctrl+C stops it.</source>
        <translation>Ctrl+C lo detiene.</translation>
    </message>
    <message>
        <source>Data and clusters</source>
        <translation>Datos y grupos</translation>
    </message>
    <message>
        <source>Dead neurons, which win no row and so never learn: {dead} of {n}.</source>
        <translation>Neuronas muertas, que no ganan ninguna fila y por eso nunca aprenden: {dead} de {n}.</translation>
    </message>
    <message>
        <source>Derived columns</source>
        <translation>Columnas derivadas</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>Detalles</translation>
    </message>
    <message>
        <source>Distance to neighbour {k}</source>
        <translation>Distancia al vecino {k}</translation>
    </message>
    <message>
        <source>Divide each correction by √(1 + ‖p‖²), so that a distant sample does not dominate.</source>
        <translation>Divide cada corrección por √(1 + ‖p‖²), para que una muestra lejana no domine.</translation>
    </message>
    <message>
        <source>Do it for me</source>
        <translation>Hazlo por mí</translation>
    </message>
    <message>
        <source>Done.</source>
        <translation>Hecho.</translation>
    </message>
    <message>
        <source>Downloading the pretrained base</source>
        <translation>Descargando la base preentrenada</translation>
    </message>
    <message>
        <source>Drag the cut, or click a branch.</source>
        <translation>Arrastra el corte o haz clic en una rama.</translation>
    </message>
    <message>
        <source>Drag the line to change the threshold.</source>
        <translation>Arrastra la línea para cambiar el umbral.</translation>
    </message>
    <message>
        <source>Drag the line to change ε.</source>
        <translation>Arrastra la línea para cambiar ε.</translation>
    </message>
    <message>
        <source>Drop in accuracy</source>
        <translation>Caída del acierto</translation>
    </message>
    <message>
        <source>Each input was shifted in time {n} times, with all its delays together.</source>
        <translation>Cada entrada se desplazó en el tiempo {n} veces, con todos sus retardos a la vez.</translation>
    </message>
    <message>
        <source>Each input was shuffled {n} times (permutation importance).</source>
        <translation>Cada entrada se barajó {n} veces (importancia por permutación).</translation>
    </message>
    <message>
        <source>Each row was scaled to unit length.</source>
        <translation>Cada fila se escaló a longitud unitaria.</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>Cambio</translation>
    </message>
    <message>
        <source>Edits on the timeline</source>
        <translation>Cambios en la línea de tiempo</translation>
    </message>
    <message>
        <source>Empty</source>
        <translation>Vacías</translation>
    </message>
    <message>
        <source>Epoch {n} of {total}</source>
        <translation>Época {n} de {total}</translation>
    </message>
    <message>
        <source>Equation</source>
        <translation>Ecuación</translation>
    </message>
    <message>
        <source>Erase samples</source>
        <translation>Borrar muestras</translation>
    </message>
    <message>
        <source>Erase samples on the plot</source>
        <translation>Borrar muestras en el gráfico</translation>
    </message>
    <message>
        <source>Esc leaves</source>
        <translation>Esc para salir</translation>
    </message>
    <message>
        <source>Explain</source>
        <translation>Explicar</translation>
    </message>
    <message>
        <source>Export a figure</source>
        <translation>Exportar una figura</translation>
    </message>
    <message>
        <source>Export a figure…</source>
        <translation>Exportar una figura…</translation>
    </message>
    <message>
        <source>Export animation…</source>
        <translation>Exportar la animación…</translation>
    </message>
    <message>
        <source>Export figure…</source>
        <translation>Exportar la figura…</translation>
    </message>
    <message>
        <source>Exported {name} and {other}. Keep them together.</source>
        <translation>Se han exportado {name} y {other}. Guárdalos juntos.</translation>
    </message>
    <message>
        <source>Fewer values in --vary, fewer --seeds, or a cluster with --scheduler also shorten it.</source>
        <translation>También se acorta con menos valores en --vary, menos semillas en --seeds o un clúster en --scheduler.</translation>
    </message>
    <message>
        <source>Fewer values or seeds, or a Dask cluster, also shorten it.</source>
        <translation>También se acorta con menos valores o semillas, o con un clúster de Dask.</translation>
    </message>
    <message>
        <source>Figure</source>
        <translation>Figura</translation>
    </message>
    <message>
        <source>Figure {n}. {title}.</source>
        <translation>Figura {n}. {title}.</translation>
    </message>
    <message>
        <source>Figures</source>
        <translation>Figuras</translation>
    </message>
    <message>
        <source>Figure…</source>
        <translation>Figura…</translation>
    </message>
    <message>
        <source>Finish</source>
        <translation>Terminar</translation>
    </message>
    <message>
        <source>Finish the epoch</source>
        <translation>Acabar la época</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>Formato</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>Adelante</translation>
    </message>
    <message>
        <source>Forward and backward</source>
        <translation>Hacia delante y atrás</translation>
    </message>
    <message>
        <source>Forward: outputs a</source>
        <translation>Hacia delante: salidas a</translation>
    </message>
    <message>
        <source>Fraction of rows</source>
        <translation>Fracción de filas</translation>
    </message>
    <message>
        <source>Further rows (n = {n}) were excluded for their missing values.</source>
        <translation>Otras filas (n = {n}) se excluyeron por tener valores ausentes.</translation>
    </message>
    <message>
        <source>Give exactly one of “example”, “rows” and “file”.</source>
        <translation>Indica exactamente una de estas claves: «example», «rows» o «file».</translation>
    </message>
    <message>
        <source>Go to step {n}</source>
        <translation>Ir al paso {n}</translation>
    </message>
    <message>
        <source>Height (mm)</source>
        <translation>Alto (mm)</translation>
    </message>
    <message>
        <source>Help</source>
        <translation>Ayuda</translation>
    </message>
    <message>
        <source>Help on this kind of network</source>
        <translation>Ayuda sobre este tipo de red</translation>
    </message>
    <message>
        <source>Help on this screen</source>
        <translation>Ayuda sobre esta pantalla</translation>
    </message>
    <message>
        <source>Help on this tab</source>
        <translation>Ayuda sobre esta pestaña</translation>
    </message>
    <message>
        <source>Help on this view</source>
        <translation>Ayuda sobre esta vista</translation>
    </message>
    <message>
        <source>Hexagonal</source>
        <translation>Hexagonal</translation>
    </message>
    <message>
        <source>Hidden columns are ignored: {names}.</source>
        <translation>Se ignoran las columnas ocultas: {names}.</translation>
    </message>
    <message>
        <source>Hidden function</source>
        <translation>Función oculta</translation>
    </message>
    <message>
        <source>Hidden layer {n}</source>
        <translation>Capa oculta {n}</translation>
    </message>
    <message>
        <source>Hidden rows are read like the others: {n} (row {rows}). To leave them out, delete them from the sheet.</source>
        <translation>Las filas ocultas se leen como las demás: {n} (fila {rows}). Para excluirlas, elimínalas de la hoja.</translation>
    </message>
    <message>
        <source>Hierarchical</source>
        <translation>Jerárquico</translation>
    </message>
    <message>
        <source>Higher is better.</source>
        <translation>Cuanto mayor, mejor.</translation>
    </message>
    <message>
        <source>Hits</source>
        <translation>Impactos</translation>
    </message>
    <message>
        <source>Hits of other data</source>
        <translation>Impactos de otros datos</translation>
    </message>
    <message>
        <source>Hits: {n}</source>
        <translation>Impactos: {n}</translation>
    </message>
    <message>
        <source>Hold out</source>
        <translation>Reservar</translation>
    </message>
    <message>
        <source>How many centres to place. Automatic gives about 2√N.</source>
        <translation>Cuántos centros se colocan. En automático, unos 2√N.</translation>
    </message>
    <message>
        <source>How many epochs in a row may fail to improve the validation loss.</source>
        <translation>Cuántas épocas seguidas pueden pasar sin que mejore la pérdida de validación.</translation>
    </message>
    <message>
        <source>How many groups hold at least one row.</source>
        <translation>Cuántos grupos tienen al menos una fila.</translation>
    </message>
    <message>
        <source>How many groups to cut the tree into.</source>
        <translation>En cuántos grupos se corta el árbol.</translation>
    </message>
    <message>
        <source>How many neighbours measure the density. Automatic is the size of the smallest cluster.</source>
        <translation>Con cuántos vecinos se mide la densidad. En automático es el tamaño del grupo mínimo.</translation>
    </message>
    <message>
        <source>How many neurons compete: the number of groups.</source>
        <translation>Cuántas neuronas compiten: el número de grupos.</translation>
    </message>
    <message>
        <source>How many neurons win no row.</source>
        <translation>Cuántas neuronas no ganan ninguna fila.</translation>
    </message>
    <message>
        <source>How many passes to make over all the samples.</source>
        <translation>Cuántas veces se recorren todas las muestras.</translation>
    </message>
    <message>
        <source>How many pixels the first block&apos;s filters move at a time. With 2 the work falls to a quarter.</source>
        <translation>Cuántos píxeles avanzan cada vez los filtros del primer bloque. Con 2 el trabajo se reduce a la cuarta parte.</translation>
    </message>
    <message>
        <source>How many samples to make.</source>
        <translation>Cuántas muestras se generan.</translation>
    </message>
    <message>
        <source>How many seeds to train each setting with. Several show its stability.</source>
        <translation>Con cuántas semillas se entrena cada configuración. Con varias se ve su estabilidad.</translation>
    </message>
    <message>
        <source>How mixed the classes are inside the clusters, in bits.</source>
        <translation>Lo mezcladas que están las clases dentro de los grupos, en bits.</translation>
    </message>
    <message>
        <source>How much closer rows are to their own cluster than to the next, from −1 to 1.</source>
        <translation>Cuánto más cerca están las filas de su grupo que del siguiente, de −1 a 1.</translation>
    </message>
    <message>
        <source>How near the border a sample must lie for the two neurons to move.</source>
        <translation>Lo cerca de la frontera que debe estar una muestra para que se muevan las dos neuronas.</translation>
    </message>
    <message>
        <source>How the rate falls to a twentieth. Automatic is geometric for Adam, and otherwise constant.</source>
        <translation>Cómo baja el factor hasta la vigésima parte. En automático la caída es geométrica con Adam; si no, el factor es constante.</translation>
    </message>
    <message>
        <source>How two samples are compared. Linear gives straight borders; the others give curved ones.</source>
        <translation>Cómo se comparan dos muestras. El lineal da fronteras rectas; los demás, curvas.</translation>
    </message>
    <message>
        <source>How α falls.</source>
        <translation>Cómo disminuye α.</translation>
    </message>
    <message>
        <source>How σ falls.</source>
        <translation>Cómo disminuye σ.</translation>
    </message>
    <message>
        <source>Hyperbolic tangent</source>
        <translation>Tang. hiperbólica</translation>
    </message>
    <message>
        <source>Ignored columns that the newer file lacks: {names}.</source>
        <translation>Columnas ignoradas que faltan en el archivo nuevo: {names}.</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>Imágenes</translation>
    </message>
    <message>
        <source>Images come by the folder: open one that has a subfolder for each class.</source>
        <translation>Las imágenes se importan por carpetas: abre una que tenga una subcarpeta por clase.</translation>
    </message>
    <message>
        <source>Images must be whole numbers from 0 to 255, of shape (images, height, width, 3).</source>
        <translation>Las imágenes deben ser enteros de 0 a 255, con forma (imágenes, alto, ancho, 3).</translation>
    </message>
    <message>
        <source>Images of {width}×{height} pixels are too small for these blocks, which need {least}×{least}. Use fewer blocks, or import the images at a larger size.</source>
        <translation>Las imágenes de {width}×{height} píxeles son demasiado pequeñas para estos bloques, que necesitan {least}×{least}. Usa menos bloques o importa las imágenes a mayor tamaño.</translation>
    </message>
    <message>
        <source>Images outside any class folder, so with no class: {n}.</source>
        <translation>Imágenes sin clase, por estar fuera de las carpetas de las clases: {n}.</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>Importar</translation>
    </message>
    <message>
        <source>Import a file…</source>
        <translation>Importar un archivo…</translation>
    </message>
    <message>
        <source>Import a folder of images</source>
        <translation>Importar una carpeta de imágenes</translation>
    </message>
    <message>
        <source>Import a folder of images…</source>
        <translation>Importar una carpeta de imágenes…</translation>
    </message>
    <message>
        <source>Import a second dataset, then choose it under Analyse ▸ Anomalies ▸ Data.</source>
        <translation>Importa un segundo conjunto de datos y elígelo en Analizar ▸ Anomalías ▸ Datos.</translation>
    </message>
    <message>
        <source>Import a second dataset, then choose it under Analyse ▸ Overlays ▸ Data.</source>
        <translation>Importa un segundo conjunto de datos y elígelo en Analizar ▸ Superposiciones ▸ Datos.</translation>
    </message>
    <message>
        <source>Import only a workspace&apos;s matrices…</source>
        <translation>Importar solo las matrices de un .mat…</translation>
    </message>
    <message>
        <source>Import or drop a file</source>
        <translation>Importa o suelta un archivo</translation>
    </message>
    <message>
        <source>Import {name}</source>
        <translation>Importar {name}</translation>
    </message>
    <message>
        <source>Imported</source>
        <translation>Importada</translation>
    </message>
    <message>
        <source>Improved</source>
        <translation>Mejorada</translation>
    </message>
    <message>
        <source>In Matlab a comma ends a statement. Write “{text}” with a point.</source>
        <translation>En Matlab, una coma termina la instrucción. Escriba «{text}» con un punto.</translation>
    </message>
    <message>
        <source>In Matlab a comma separates numbers, so “{text}” is four of them.</source>
        <translation>En Matlab la coma separa números, así que «{text}» son cuatro.</translation>
    </message>
    <message>
        <source>In Matlab: {name}</source>
        <translation>En Matlab: {name}</translation>
    </message>
    <message>
        <source>In the data&apos;s units</source>
        <translation>Sin escalar</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>Entrada</translation>
    </message>
    <message>
        <source>Input importance</source>
        <translation>Importancia de las entradas</translation>
    </message>
    <message>
        <source>Input importance (CSV for a Spanish spreadsheet)</source>
        <translation>Importancia de las entradas (CSV con coma decimal)</translation>
    </message>
    <message>
        <source>Input importance (CSV)</source>
        <translation>Importancia de las entradas (CSV)</translation>
    </message>
    <message>
        <source>Input noise</source>
        <translation>Ruido de entrada</translation>
    </message>
    <message>
        <source>Input {n} has no values.</source>
        <translation>La entrada {n} no tiene valores.</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>Entradas</translation>
    </message>
    <message>
        <source>Inputs: {names}</source>
        <translation>Entradas: {names}</translation>
    </message>
    <message>
        <source>Inputs: {n}</source>
        <translation>Entradas: {n}</translation>
    </message>
    <message>
        <source>Inverse of time</source>
        <translation>Inversa (1/t)</translation>
    </message>
    <message>
        <source>Iris</source>
        <translation>Iris</translation>
    </message>
    <message>
        <source>Iris on a map</source>
        <translation>Iris en un mapa</translation>
    </message>
    <message>
        <source>It belongs to its nearest core sample&apos;s cluster, but does not spread it.</source>
        <translation>Pertenece al grupo de la muestra central más cercana, pero no lo extiende.</translation>
    </message>
    <message>
        <source>It cannot be read as TOML: {reason}</source>
        <translation>No se puede leer como TOML: {reason}</translation>
    </message>
    <message>
        <source>It could not be read this way</source>
        <translation>No se ha podido leer así</translation>
    </message>
    <message>
        <source>It has no weights: it was saved before it was configured or trained.</source>
        <translation>No tiene pesos: se guardó antes de configurarla o entrenarla.</translation>
    </message>
    <message>
        <source>It has only one class.</source>
        <translation>Tiene una sola clase.</translation>
    </message>
    <message>
        <source>It is a border sample</source>
        <translation>Es una muestra frontera</translation>
    </message>
    <message>
        <source>It is a core sample</source>
        <translation>Es una muestra central</translation>
    </message>
    <message>
        <source>It is alone in cluster {k}, so its silhouette is 0.</source>
        <translation>Está sola en el grupo {k}, así que su silueta es 0.</translation>
    </message>
    <message>
        <source>It is noise</source>
        <translation>Es ruido</translation>
    </message>
    <message>
        <source>It is noise, and noise has no silhouette.</source>
        <translation>Es ruido, y el ruido no tiene silueta.</translation>
    </message>
    <message>
        <source>It is not core, and no core sample lies within ε.</source>
        <translation>No es central, y no hay ninguna muestra central a menos de ε.</translation>
    </message>
    <message>
        <source>It is the first of a batch of {n} samples, which share one update.</source>
        <translation>Es la primera de un lote de {n} muestras, que comparten una sola actualización.</translation>
    </message>
    <message>
        <source>It is under Networks, as “{name}”.</source>
        <translation>Está en Redes, como «{name}».</translation>
    </message>
    <message>
        <source>It shows what this network relies on, not causes. Correlated inputs share their importance.</source>
        <translation>Indica en qué se apoya esta red, no las causas. Las entradas correlacionadas se reparten la importancia.</translation>
    </message>
    <message>
        <source>It uses “{name}”, which is not supported.</source>
        <translation>Usa «{name}», que no se admite.</translation>
    </message>
    <message>
        <source>Its address. The training rows are sent to that cluster.</source>
        <translation>Su dirección. Las filas de entrenamiento se envían a ese clúster.</translation>
    </message>
    <message>
        <source>Its class is “{name}”. Only objects of the class “network” are supported.</source>
        <translation>Su clase es «{name}». Solo se admiten objetos de la clase «network».</translation>
    </message>
    <message>
        <source>Its classes 1, 2… are taken to be, in order: {names}.</source>
        <translation>Se entiende que sus clases 1, 2… son, por orden: {names}.</translation>
    </message>
    <message>
        <source>Its outputs are taken in order: {names}.</source>
        <translation>Sus salidas se toman por orden: {names}.</translation>
    </message>
    <message>
        <source>Its outputs compete, but are not all scaled alike.</source>
        <translation>Sus salidas compiten, pero no todas tienen la misma escala.</translation>
    </message>
    <message>
        <source>Its own cluster, {k}</source>
        <translation>Su propio grupo, el {k}</translation>
    </message>
    <message>
        <source>Its own rows</source>
        <translation>Sus propias filas</translation>
    </message>
    <message>
        <source>Its second layer does not give each neuron exactly one class.</source>
        <translation>Su segunda capa no asigna exactamente una clase a cada neurona.</translation>
    </message>
    <message>
        <source>Its silhouette</source>
        <translation>Su silueta</translation>
    </message>
    <message>
        <source>Join the edges</source>
        <translation>Unir los bordes</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>Conservar</translation>
    </message>
    <message>
        <source>Keep as a network</source>
        <translation>Conservar como red</translation>
    </message>
    <message>
        <source>Keep it</source>
        <translation>Conservarlo</translation>
    </message>
    <message>
        <source>Keep the chosen sample&apos;s update</source>
        <translation>Aplicar el cambio de la muestra elegida</translation>
    </message>
    <message>
        <source>Keep the column as text</source>
        <translation>Dejar la columna como texto</translation>
    </message>
    <message>
        <source>Keep them apart</source>
        <translation>Mantenerlas separadas</translation>
    </message>
    <message>
        <source>Keep them as real values</source>
        <translation>Conservarlos como valores reales</translation>
    </message>
    <message>
        <source>Keep this update</source>
        <translation>Aplicar el cambio</translation>
    </message>
    <message>
        <source>Keep what you have painted?</source>
        <translation>¿Quieres conservar lo que has pintado?</translation>
    </message>
    <message>
        <source>Keep {path} with it.</source>
        <translation>Guarda {path} junto a él.</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>Función núcleo</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>Tipo</translation>
    </message>
    <message>
        <source>Kind of the chosen columns</source>
        <translation>Tipo de las columnas elegidas</translation>
    </message>
    <message>
        <source>L1 penalty</source>
        <translation>Penalización L1</translation>
    </message>
    <message>
        <source>L2 penalty</source>
        <translation>Penalización L2</translation>
    </message>
    <message>
        <source>LVQ&apos;s neurons follow their own class and flee the other.</source>
        <translation>Las neuronas de LVQ siguen a su clase y huyen de la otra.</translation>
    </message>
    <message>
        <source>LVQ1</source>
        <translation>LVQ1</translation>
    </message>
    <message>
        <source>LVQ2.1</source>
        <translation>LVQ2.1</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>Idioma</translation>
    </message>
    <message>
        <source>Last epoch</source>
        <translation>Última época</translation>
    </message>
    <message>
        <source>Last step</source>
        <translation>Último paso</translation>
    </message>
    <message>
        <source>Layer {layer}, neuron {n}</source>
        <translation>Capa {layer}, neurona {n}</translation>
    </message>
    <message>
        <source>Layer {n}</source>
        <translation>Capa {n}</translation>
    </message>
    <message>
        <source>Layers of neurons learn from their errors to predict a class or a number.</source>
        <translation>Varias capas de neuronas aprenden de sus errores a predecir una clase o un número.</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>Disposición</translation>
    </message>
    <message>
        <source>Learn from sample {n}</source>
        <translation>Aprender de la muestra {n}</translation>
    </message>
    <message>
        <source>Learning curve</source>
        <translation>Curva de aprendizaje</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>Factor de aprendizaje</translation>
    </message>
    <message>
        <source>Learning rate of the biases</source>
        <translation>Factor de aprendizaje de los sesgos</translation>
    </message>
    <message>
        <source>Learning vector quantisation</source>
        <translation>Cuantización vectorial (LVQ)</translation>
    </message>
    <message>
        <source>Leave it empty, and the content decides.</source>
        <translation>Si lo dejas vacío, depende del contenido.</translation>
    </message>
    <message>
        <source>Leave the cell out</source>
        <translation>Omitir la celda</translation>
    </message>
    <message>
        <source>Leaves</source>
        <translation>Hojas</translation>
    </message>
    <message>
        <source>Left out, for lying outside the train, validation and test folders: {names}.</source>
        <translation>Se omite lo que queda fuera de las carpetas de entrenamiento, validación y prueba: {names}.</translation>
    </message>
    <message>
        <source>Lessons</source>
        <translation>Lecciones</translation>
    </message>
    <message>
        <source>Lessons…</source>
        <translation>Lecciones…</translation>
    </message>
    <message>
        <source>Levels</source>
        <translation>Niveles</translation>
    </message>
    <message>
        <source>Levenberg–Marquardt</source>
        <translation>Levenberg–Marquardt</translation>
    </message>
    <message>
        <source>Libraries</source>
        <translation>Bibliotecas</translation>
    </message>
    <message>
        <source>Licence</source>
        <translation>Licencia</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>Claro</translation>
    </message>
    <message>
        <source>Limit the depth</source>
        <translation>Limitar la profundidad</translation>
    </message>
    <message>
        <source>Limit the depth.</source>
        <translation>Limita la profundidad.</translation>
    </message>
    <message>
        <source>Line {line} does not have the {n} values that the file declares.</source>
        <translation>La línea {line} no tiene los {n} valores que declara el archivo.</translation>
    </message>
    <message>
        <source>Line {line}: “{cell}” does not match {format}, the date format declared for “{name}”.</source>
        <translation>Línea {line}: «{cell}» no se ajusta a {format}, el formato de fecha declarado para «{name}».</translation>
    </message>
    <message>
        <source>Linear</source>
        <translation>Lineal</translation>
    </message>
    <message>
        <source>Linear regression</source>
        <translation>Regresión lineal</translation>
    </message>
    <message>
        <source>Linear unit</source>
        <translation>Unidad lineal</translation>
    </message>
    <message>
        <source>Lines left out of this table: {n}.</source>
        <translation>Líneas omitidas en esta tabla: {n}.</translation>
    </message>
    <message>
        <source>Linkage</source>
        <translation>Enlace</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>Log</translation>
    </message>
    <message>
        <source>Logarithm</source>
        <translation>Logaritmo</translation>
    </message>
    <message>
        <source>Logarithmic scale</source>
        <translation>Escala logarítmica</translation>
    </message>
    <message>
        <source>Logistic</source>
        <translation>Logística</translation>
    </message>
    <message>
        <source>Logistic regression</source>
        <translation>Regresión logística</translation>
    </message>
    <message>
        <source>Look last: settings that are chosen by the test result make it too good.</source>
        <translation>Míralo al final: si eliges los ajustes según el resultado de prueba, saldrá demasiado bueno.</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Pérdida</translation>
    </message>
    <message>
        <source>Lower is better.</source>
        <translation>Cuanto menor, mejor.</translation>
    </message>
    <message>
        <source>Lower the L2 penalty.</source>
        <translation>Reduce la penalización L2.</translation>
    </message>
    <message>
        <source>Lower the cost</source>
        <translation>Reducir el coste</translation>
    </message>
    <message>
        <source>Lower the cost.</source>
        <translation>Reduce el coste.</translation>
    </message>
    <message>
        <source>Lower the momentum.</source>
        <translation>Reduce el momento.</translation>
    </message>
    <message>
        <source>Majority labels</source>
        <translation>Etiqueta mayoritaria</translation>
    </message>
    <message>
        <source>Make a dataset of the selection</source>
        <translation>Crear datos con la selección</translation>
    </message>
    <message>
        <source>Makes a chain into a ring, and a map into a torus.</source>
        <translation>Convierte una cadena en un anillo, y un mapa en un toro.</translation>
    </message>
    <message>
        <source>Manager</source>
        <translation>Gestor</translation>
    </message>
    <message>
        <source>Manual</source>
        <translation>Manual</translation>
    </message>
    <message>
        <source>Map</source>
        <translation>Mapa</translation>
    </message>
    <message>
        <source>Map (SOM_PAK)</source>
        <translation>Mapa (SOM_PAK)</translation>
    </message>
    <message>
        <source>Map size</source>
        <translation>Tamaño del mapa</translation>
    </message>
    <message>
        <source>Matlab</source>
        <translation>Matlab</translation>
    </message>
    <message>
        <source>Matlab or Octave script</source>
        <translation>Script de Matlab u Octave</translation>
    </message>
    <message>
        <source>Matlab text is limited to {n} characters. Save the data as a .mat file.</source>
        <translation>El texto de Matlab está limitado a {n} caracteres. Guarda los datos en un archivo .mat.</translation>
    </message>
    <message>
        <source>Matlab workspace</source>
        <translation>Espacio de trabajo de Matlab</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>Media</translation>
    </message>
    <message>
        <source>Mean distance</source>
        <translation>Distancia media</translation>
    </message>
    <message>
        <source>Mean distance to its rows</source>
        <translation>Distancia media a sus filas</translation>
    </message>
    <message>
        <source>Mean distance to neighbours</source>
        <translation>Distancia media a las vecinas</translation>
    </message>
    <message>
        <source>Mean of each cluster&apos;s rows</source>
        <translation>Media de las filas de cada grupo</translation>
    </message>
    <message>
        <source>Mean of {name}</source>
        <translation>Media de {name}</translation>
    </message>
    <message>
        <source>Mean prediction</source>
        <translation>Predicción media</translation>
    </message>
    <message>
        <source>Mean probability</source>
        <translation>Probabilidad media</translation>
    </message>
    <message>
        <source>Mean {mean} ± {spread}</source>
        <translation>Media {mean} ± {spread}</translation>
    </message>
    <message>
        <source>Mean ± SD of {n} repeats</source>
        <translation>Media ± DT de {n} repeticiones</translation>
    </message>
    <message>
        <source>Mean ± standard deviation</source>
        <translation>Media ± desviación típica</translation>
    </message>
    <message>
        <source>Mean ± standard deviation, in the data&apos;s own units</source>
        <translation>Media ± desviación típica, en las unidades de los datos</translation>
    </message>
    <message>
        <source>Mean: {mean} (overall: {overall})
Median: {median}
Standard deviation: {spread}
Values: {n}</source>
        <translation>Media: {mean} (global: {overall})
Mediana: {median}
Desviación típica: {spread}
Valores: {n}</translation>
    </message>
    <message>
        <source>Mean: {value}</source>
        <translation>Media: {value}</translation>
    </message>
    <message>
        <source>Meaning</source>
        <translation>Significado</translation>
    </message>
    <message>
        <source>Means of the {n} largest clusters</source>
        <translation>Medias de los {n} grupos más grandes</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>Medida</translation>
    </message>
    <message>
        <source>Measures</source>
        <translation>Medidas</translation>
    </message>
    <message>
        <source>Merge</source>
        <translation>Fusionar</translation>
    </message>
    <message>
        <source>Merge height</source>
        <translation>Altura de fusión</translation>
    </message>
    <message>
        <source>Merge them</source>
        <translation>Unificarlas</translation>
    </message>
    <message>
        <source>Merges or splits clusters step by step into a tree that can be cut at any height.</source>
        <translation>Fusiona o divide grupos paso a paso y forma un árbol que puede cortarse a cualquier altura.</translation>
    </message>
    <message>
        <source>Merges: {merges} · Clusters: {n}</source>
        <translation>Fusiones: {merges} · Grupos: {n}</translation>
    </message>
    <message>
        <source>Mesh</source>
        <translation>Malla</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>Método</translation>
    </message>
    <message>
        <source>Methods</source>
        <translation>Métodos</translation>
    </message>
    <message>
        <source>Midpoint</source>
        <translation>Punto medio</translation>
    </message>
    <message>
        <source>MinPts</source>
        <translation>MinPts</translation>
    </message>
    <message>
        <source>Min–max (0 to 1)</source>
        <translation>Mín.–máx. (0 a 1)</translation>
    </message>
    <message>
        <source>Min–max (−1 to 1)</source>
        <translation>Mín.–máx. (−1 a 1)</translation>
    </message>
    <message>
        <source>Mirror images</source>
        <translation>Reflejar imágenes</translation>
    </message>
    <message>
        <source>Missing</source>
        <translation>Ausente</translation>
    </message>
    <message>
        <source>Missing values (n = {n}) were left out of the distances and the updates.</source>
        <translation>Los valores ausentes (n = {n}) se omitieron en las distancias y en las actualizaciones.</translation>
    </message>
    <message>
        <source>Missing values (n = {n}) were replaced by their variable&apos;s mean.</source>
        <translation>Los valores ausentes (n = {n}) se sustituyeron por la media de su variable.</translation>
    </message>
    <message>
        <source>Missing-value code</source>
        <translation>Código de ausente</translation>
    </message>
    <message>
        <source>Mistakes: {n}</source>
        <translation>Fallos: {n}</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>Modelo</translation>
    </message>
    <message>
        <source>Momentum</source>
        <translation>Momento</translation>
    </message>
    <message>
        <source>Month first</source>
        <translation>Primero el mes</translation>
    </message>
    <message>
        <source>Moons</source>
        <translation>Lunas</translation>
    </message>
    <message>
        <source>Moons, mostly unlabelled</source>
        <translation>Lunas, casi sin etiquetas</translation>
    </message>
    <message>
        <source>Most stable</source>
        <translation>Los más estables</translation>
    </message>
    <message>
        <source>Most varied first</source>
        <translation>Por variación</translation>
    </message>
    <message>
        <source>Move centroids from where they help least to where they help most, while the error falls.</source>
        <translation>Lleva centroides de donde menos ayudan a donde más, mientras baje el error.</translation>
    </message>
    <message>
        <source>Move the neurons</source>
        <translation>Mover las neuronas</translation>
    </message>
    <message>
        <source>Move them onto the data</source>
        <translation>Llevarlas a los datos</translation>
    </message>
    <message>
        <source>Move {name}</source>
        <translation>Mover {name}</translation>
    </message>
    <message>
        <source>Multilayer perceptron</source>
        <translation>Perceptrón multicapa</translation>
    </message>
    <message>
        <source>N counts the sample itself.</source>
        <translation>N incluye la propia muestra.</translation>
    </message>
    <message>
        <source>NA among codes</source>
        <translation>NA entre códigos</translation>
    </message>
    <message>
        <source>NMI</source>
        <translation>NMI</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Nombre</translation>
    </message>
    <message>
        <source>Name a cluster</source>
        <translation>Dar nombre a un grupo</translation>
    </message>
    <message>
        <source>Name one function for each hidden layer ({n} in all), out of {names}.</source>
        <translation>Indica una función para cada capa oculta ({n} en total), de entre {names}.</translation>
    </message>
    <message>
        <source>Name one of these inputs: {names}.</source>
        <translation>Indica una de estas entradas: {names}.</translation>
    </message>
    <message>
        <source>Name one of these networks: {names}.</source>
        <translation>Indica una de estas redes: {names}.</translation>
    </message>
    <message>
        <source>Name the column to predict with --target: {names}.</source>
        <translation>Indica con --target la columna que se predice: {names}.</translation>
    </message>
    <message>
        <source>Name the column to predict with “target” in the lesson&apos;s data: {names}.</source>
        <translation>Indica con «target», en los datos de la lección, la columna que se predice: {names}.</translation>
    </message>
    <message>
        <source>Nearest stored epoch</source>
        <translation>Época guardada más cercana</translation>
    </message>
    <message>
        <source>Negative</source>
        <translation>Negativo</translation>
    </message>
    <message>
        <source>Neighbourhood</source>
        <translation>Vecindad</translation>
    </message>
    <message>
        <source>Neighbours that join the cluster now: {n}.</source>
        <translation>Vecinas que se unen ahora al grupo: {n}.</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>Red</translation>
    </message>
    <message>
        <source>Network and weights</source>
        <translation>Red y pesos</translation>
    </message>
    <message>
        <source>Networks</source>
        <translation>Redes</translation>
    </message>
    <message>
        <source>Networks and outputs that were not refreshed: {n}.</source>
        <translation>Redes, figuras y tablas que no se han actualizado: {n}.</translation>
    </message>
    <message>
        <source>Networks are compared on the same data, and that of {names} is not that of “{first}”.</source>
        <translation>Las redes se comparan con los mismos datos, y los de {names} no son los de «{first}».</translation>
    </message>
    <message>
        <source>Neural Workbench {version}. Free software under the MIT licence.</source>
        <translation>Neural Workbench {version}. Software libre con licencia MIT.</translation>
    </message>
    <message>
        <source>Neural gas</source>
        <translation>Gas neuronal</translation>
    </message>
    <message>
        <source>Neuron</source>
        <translation>Neurona</translation>
    </message>
    <message>
        <source>Neuron {n} has another class, and moves away</source>
        <translation>La neurona {n} es de otra clase, y se aleja</translation>
    </message>
    <message>
        <source>Neuron {n} has the sample&apos;s class, and moves toward it</source>
        <translation>La neurona {n} es de la clase de la muestra, y se acerca</translation>
    </message>
    <message>
        <source>Neuron {n} is nearer, but its bias is lower.</source>
        <translation>La neurona {n} está más cerca, pero su sesgo es menor.</translation>
    </message>
    <message>
        <source>Neuron {n} moves to a weighted mean, as each of the others does</source>
        <translation>La neurona {n} va a una media ponderada, como todas las demás</translation>
    </message>
    <message>
        <source>Neurons</source>
        <translation>Neuronas</translation>
    </message>
    <message>
        <source>Neurons as pictures</source>
        <translation>Neuronas como imágenes</translation>
    </message>
    <message>
        <source>Neurons compete for each sample, and the winner moves toward it.</source>
        <translation>Las neuronas compiten por cada muestra, y la ganadora se acerca a ella.</translation>
    </message>
    <message>
        <source>Neurons with no grid spread over the data: the nearer one ranks to a sample, the more it moves.</source>
        <translation>Neuronas sin rejilla se reparten por los datos: cuanto mejor es el puesto de una en cercanía a la muestra, más se mueve.</translation>
    </message>
    <message>
        <source>New b</source>
        <translation>Nuevo b</translation>
    </message>
    <message>
        <source>New c</source>
        <translation>Nueva c</translation>
    </message>
    <message>
        <source>New columns are ignored until they are given a role: {names}.</source>
        <translation>Las columnas nuevas se ignoran hasta que se les da un papel: {names}.</translation>
    </message>
    <message>
        <source>New network</source>
        <translation>Nueva red</translation>
    </message>
    <message>
        <source>New network…</source>
        <translation>Nueva red…</translation>
    </message>
    <message>
        <source>New project</source>
        <translation>Nuevo proyecto</translation>
    </message>
    <message>
        <source>New w</source>
        <translation>Nuevo w</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>Siguiente</translation>
    </message>
    <message>
        <source>Next epoch</source>
        <translation>Época siguiente</translation>
    </message>
    <message>
        <source>Next statement</source>
        <translation>Siguiente instrucción</translation>
    </message>
    <message>
        <source>Next step</source>
        <translation>Paso siguiente</translation>
    </message>
    <message>
        <source>Next tab</source>
        <translation>Pestaña siguiente</translation>
    </message>
    <message>
        <source>Next, line {n}: {text}</source>
        <translation>Siguiente, línea {n}: {text}</translation>
    </message>
    <message>
        <source>Nguyen–Widrow</source>
        <translation>Nguyen–Widrow</translation>
    </message>
    <message>
        <source>No ID column repeats. Name the column to group by (--group-by).</source>
        <translation>Ningún identificador se repite. Indica la columna por la que agrupar (--group-by).</translation>
    </message>
    <message>
        <source>No centroid moves.</source>
        <translation>Ningún centroide se mueve.</translation>
    </message>
    <message>
        <source>No cluster has reached it, and it starts cluster {k}.</source>
        <translation>Ningún grupo la ha alcanzado, y con ella empieza el grupo {k}.</translation>
    </message>
    <message>
        <source>No column has times, so each row is one time step after the previous one.</source>
        <translation>Ninguna columna tiene tiempos, así que cada fila va un paso después de la anterior.</translation>
    </message>
    <message>
        <source>No data yet</source>
        <translation>Aún no hay datos</translation>
    </message>
    <message>
        <source>No label is set, since each of these columns could be the target: {names}.</source>
        <translation>No hay etiqueta, porque cualquiera de estas columnas podría ser el objetivo: {names}.</translation>
    </message>
    <message>
        <source>No matrix of numbers was found.</source>
        <translation>No se ha encontrado ninguna matriz de números.</translation>
    </message>
    <message>
        <source>No network has that name.</source>
        <translation>Ninguna red tiene ese nombre.</translation>
    </message>
    <message>
        <source>No new cluster matches these names: {names}.</source>
        <translation>Ningún grupo nuevo corresponde a estos nombres: {names}.</translation>
    </message>
    <message>
        <source>No recent projects</source>
        <translation>No hay proyectos recientes</translation>
    </message>
    <message>
        <source>No row has a known class.</source>
        <translation>Ninguna fila tiene una clase conocida.</translation>
    </message>
    <message>
        <source>No row has a score.</source>
        <translation>Ninguna fila tiene puntuación.</translation>
    </message>
    <message>
        <source>No row has the ID {names}.</source>
        <translation>Ninguna fila tiene el identificador {names}.</translation>
    </message>
    <message>
        <source>No row meets the condition.</source>
        <translation>Ninguna fila cumple la condición.</translation>
    </message>
    <message>
        <source>No row of the selected set has values at all its delays.</source>
        <translation>Ninguna fila del conjunto elegido tiene valores en todos sus retardos.</translation>
    </message>
    <message>
        <source>No row of the set “{name}” has values at all its delays.</source>
        <translation>Ninguna fila del conjunto «{name}» tiene valores en todos sus retardos.</translation>
    </message>
    <message>
        <source>No row with a target is left to train on.</source>
        <translation>No queda ninguna fila con objetivo para entrenar.</translation>
    </message>
    <message>
        <source>No row would be left.</source>
        <translation>No quedaría ninguna fila.</translation>
    </message>
    <message>
        <source>No rows</source>
        <translation>Ninguna fila</translation>
    </message>
    <message>
        <source>No rows were held out, so every score is a training score.</source>
        <translation>No se reservó ninguna fila, de modo que todos los resultados son de entrenamiento.</translation>
    </message>
    <message>
        <source>No section has all of these words.</source>
        <translation>Ninguna sección contiene todas estas palabras.</translation>
    </message>
    <message>
        <source>No step lowers the loss any more, so training ends.</source>
        <translation>Ningún paso reduce ya la pérdida, así que el entrenamiento termina.</translation>
    </message>
    <message>
        <source>No target</source>
        <translation>Sin objetivo</translation>
    </message>
    <message>
        <source>No value was imputed: a row that lacked one at any delay was neither trained on nor scored.</source>
        <translation>No se imputó ningún valor: las filas a las que les faltaba uno en algún retardo no se usaron para entrenar ni para evaluar.</translation>
    </message>
    <message>
        <source>Noise</source>
        <translation>Ruido</translation>
    </message>
    <message>
        <source>Noise fraction</source>
        <translation>Fracción de ruido</translation>
    </message>
    <message>
        <source>Noise is added to the inputs before they enter.</source>
        <translation>Antes de entrar, a las entradas se les suma ruido.</translation>
    </message>
    <message>
        <source>Noise is tested on a classifier or a memory that has rows of numbers.</source>
        <translation>El ruido se prueba en un clasificador o una memoria que tenga filas de números.</translation>
    </message>
    <message>
        <source>Noise σ (% of the range)</source>
        <translation>σ del ruido (% del rango)</translation>
    </message>
    <message>
        <source>Noisy wave</source>
        <translation>Onda con ruido</translation>
    </message>
    <message>
        <source>None</source>
        <translation>Ninguna</translation>
    </message>
    <message>
        <source>None of the {rows} sample(s) for training has a target and values at all its delays, which reach {n} steps back. Shorten the delays, or leave out inputs that have many missing values.</source>
        <translation>Ninguna de las {rows} muestra(s) de entrenamiento tiene objetivo y valores en todos sus retardos, que llegan {n} pasos atrás. Acorta los retardos o quita las entradas con muchos valores ausentes.</translation>
    </message>
    <message>
        <source>Normalisation {n}</source>
        <translation>Normalización {n}</translation>
    </message>
    <message>
        <source>Normalised</source>
        <translation>Normalizado</translation>
    </message>
    <message>
        <source>Normalised rule</source>
        <translation>Regla normalizada</translation>
    </message>
    <message>
        <source>Not applied: {step}. {reason}</source>
        <translation>Sin aplicar: {step}. {reason}</translation>
    </message>
    <message>
        <source>Not seen in training, so taken as empty: {values} in “{name}”.</source>
        <translation>Se toma como vacío lo que no apareció al entrenar: {values} en «{name}».</translation>
    </message>
    <message>
        <source>Not trained on, as categories: {names}.</source>
        <translation>Fuera del entrenamiento, por ser categorías: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as class labels: {names}.</source>
        <translation>Fuera del entrenamiento, por ser etiquetas de clase: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as coordinates: {names}.</source>
        <translation>Fuera del entrenamiento, por ser coordenadas: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as dates: {names}.</source>
        <translation>Fuera del entrenamiento, por ser fechas: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as ids: {names}.</source>
        <translation>Fuera del entrenamiento, por ser identificadores: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as ignored: {names}.</source>
        <translation>Fuera del entrenamiento, por estar ignoradas: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as not chosen: {names}.</source>
        <translation>Fuera del entrenamiento, por no estar elegidas: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as targets: {names}.</source>
        <translation>Fuera de las entradas, por ser objetivos: {names}.</translation>
    </message>
    <message>
        <source>Not trained on, as text: {names}.</source>
        <translation>Fuera del entrenamiento, por ser texto: {names}.</translation>
    </message>
    <message>
        <source>Nothing moves unless just one of the two nearest neurons has the sample&apos;s class.</source>
        <translation>Nada se mueve salvo que solo una de las dos neuronas más cercanas sea de la clase de la muestra.</translation>
    </message>
    <message>
        <source>Numbers are in scaled units.</source>
        <translation>Los números están en unidades escaladas.</translation>
    </message>
    <message>
        <source>Numbers are in scaled units. In the table&apos;s units the sample is {x}.</source>
        <translation>Los números están en unidades escaladas. En las de la tabla, la muestra es {x}.</translation>
    </message>
    <message>
        <source>Numbers are in scaled units: each sample has length 1.</source>
        <translation>Los números están en unidades escaladas: cada muestra tiene longitud 1.</translation>
    </message>
    <message>
        <source>Numbers taken as missing because they are {code}: {n}.</source>
        <translation>Números tomados como ausentes por valer {code}: {n}.</translation>
    </message>
    <message>
        <source>Numeric inputs were centred on their median and divided by their interquartile range.</source>
        <translation>Las entradas numéricas se centraron en su mediana y se dividieron por su rango intercuartílico.</translation>
    </message>
    <message>
        <source>Numeric inputs were scaled to the range from 0 to 1.</source>
        <translation>Las entradas numéricas se escalaron al intervalo de 0 a 1.</translation>
    </message>
    <message>
        <source>Numeric inputs were scaled to the range from −1 to 1.</source>
        <translation>Las entradas numéricas se escalaron al intervalo de −1 a 1.</translation>
    </message>
    <message>
        <source>Numeric inputs were standardised to zero mean and unit variance.</source>
        <translation>Las entradas numéricas se tipificaron a media cero y varianza uno.</translation>
    </message>
    <message>
        <source>ONNX export needs an extra. Run {command} in the project&apos;s folder.</source>
        <translation>Para exportar a ONNX hace falta un complemento. Ejecuta {command} en la carpeta del proyecto.</translation>
    </message>
    <message>
        <source>ONNX model</source>
        <translation>Modelo ONNX</translation>
    </message>
    <message>
        <source>Of {count} random starts, number {n} had the lowest training loss, and was kept.</source>
        <translation>De {count} inicios aleatorios se conservó el número {n}, que tuvo la menor pérdida de entrenamiento.</translation>
    </message>
    <message>
        <source>Of {count} random starts, number {n} had the lowest validation loss, and was kept.</source>
        <translation>De {count} inicios aleatorios se conservó el número {n}, que tuvo la menor pérdida de validación.</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>Origen</translation>
    </message>
    <message>
        <source>On the same rows (n = {n}), persistence, ŷ(t) = y(t − {lag}), scored as follows: {scores}.</source>
        <translation>En las mismas filas (n = {n}), la persistencia, ŷ(t) = y(t − {lag}), obtuvo estos resultados: {scores}.</translation>
    </message>
    <message>
        <source>On the test set, it scored as follows: {scores}.</source>
        <translation>En el conjunto de prueba se obtuvieron estos resultados: {scores}.</translation>
    </message>
    <message>
        <source>On the training set, it scored as follows: {scores}.</source>
        <translation>En el conjunto de entrenamiento se obtuvieron estos resultados: {scores}.</translation>
    </message>
    <message>
        <source>On the validation rows it has {percent} % of the RMSE of persistence, which repeats the last value.</source>
        <translation>En las filas de validación tiene el {percent} % del RMSE de la persistencia, que repite el último valor.</translation>
    </message>
    <message>
        <source>On the validation rows it is no better than persistence, which repeats the last value.</source>
        <translation>En las filas de validación no mejora a la persistencia, que repite el último valor.</translation>
    </message>
    <message>
        <source>On the validation set, it scored as follows: {scores}.</source>
        <translation>En el conjunto de validación se obtuvieron estos resultados: {scores}.</translation>
    </message>
    <message>
        <source>On {n} of the rows, it would take about {duration}.</source>
        <translation>Con {n} de las filas, tardaría alrededor de {duration}.</translation>
    </message>
    <message>
        <source>Once per epoch</source>
        <translation>Una vez por época</translation>
    </message>
    <message>
        <source>One colour</source>
        <translation>Uno solo</translation>
    </message>
    <message>
        <source>One column</source>
        <translation>Una columna</translation>
    </message>
    <message>
        <source>One function for each hidden layer, such as relu, tanh. Empty gives them all the same.</source>
        <translation>Una función para cada capa oculta, por ejemplo relu, tanh. Si se deja vacío, todas usan la misma.</translation>
    </message>
    <message>
        <source>One image</source>
        <translation>Una imagen</translation>
    </message>
    <message>
        <source>One line and one weight vector for each neuron</source>
        <translation>Una recta y un vector de pesos por neurona</translation>
    </message>
    <message>
        <source>One line of text is expected here.</source>
        <translation>Aquí se espera una línea de texto.</translation>
    </message>
    <message>
        <source>One neuron at a time</source>
        <translation>Neurona a neurona</translation>
    </message>
    <message>
        <source>One sample</source>
        <translation>Una muestra</translation>
    </message>
    <message>
        <source>One-hot encoding was applied to {names}.</source>
        <translation>Se aplicó la codificación one-hot a {names}.</translation>
    </message>
    <message>
        <source>One-step secant</source>
        <translation>Secante de un paso</translation>
    </message>
    <message>
        <source>Online</source>
        <translation>En línea</translation>
    </message>
    <message>
        <source>Online moves the map after each sample. Batch moves it once per epoch, and is much faster.</source>
        <translation>En línea, el mapa se mueve tras cada muestra. Por lotes, una vez por época, y es mucho más rápido.</translation>
    </message>
    <message>
        <source>Only networks of neurons with at most {n} weights have this form. Export the Python predictor.</source>
        <translation>Solo las redes de neuronas con {n} pesos como máximo tienen esta forma. Exporta el predictor de Python.</translation>
    </message>
    <message>
        <source>Only networks with a target hold rows out.</source>
        <translation>Solo las redes con objetivo reservan filas.</translation>
    </message>
    <message>
        <source>Only numbers can be transformed, not {names}.</source>
        <translation>Solo se pueden transformar números, no {names}.</translation>
    </message>
    <message>
        <source>Only the networks</source>
        <translation>Solo las redes</translation>
    </message>
    <message>
        <source>Only the rows with {formula} were kept, which removed n = {n}.</source>
        <translation>Solo se conservaron las filas con {formula}, lo que quitó n = {n}.</translation>
    </message>
    <message>
        <source>Only the seed</source>
        <translation>Solo la semilla</translation>
    </message>
    <message>
        <source>Only the selected rows</source>
        <translation>Solo las filas seleccionadas</translation>
    </message>
    <message>
        <source>Only the winner moves</source>
        <translation>Solo se mueve la neurona ganadora</translation>
    </message>
    <message>
        <source>Only these tables can describe new data: {names}.</source>
        <translation>Solo estas tablas pueden describir datos nuevos: {names}.</translation>
    </message>
    <message>
        <source>Only up to {n} classes can be drawn.</source>
        <translation>Solo se pueden dibujar hasta {n} clases.</translation>
    </message>
    <message>
        <source>Only whole rows or whole columns can be deleted.</source>
        <translation>Solo se pueden eliminar filas o columnas enteras.</translation>
    </message>
    <message>
        <source>Only {n} of the {total} inputs are written out.</source>
        <translation>Solo se escriben {n} de las {total} entradas.</translation>
    </message>
    <message>
        <source>Open a Matlab lab…</source>
        <translation>Abrir una práctica de Matlab…</translation>
    </message>
    <message>
        <source>Open a lab</source>
        <translation>Abrir una práctica</translation>
    </message>
    <message>
        <source>Open a lesson file</source>
        <translation>Abrir un archivo de lección</translation>
    </message>
    <message>
        <source>Open a lesson file…</source>
        <translation>Abrir un archivo de lección…</translation>
    </message>
    <message>
        <source>Open loop</source>
        <translation>Lazo abierto</translation>
    </message>
    <message>
        <source>Open project</source>
        <translation>Abrir un proyecto</translation>
    </message>
    <message>
        <source>Open project…</source>
        <translation>Abrir un proyecto…</translation>
    </message>
    <message>
        <source>Open recent</source>
        <translation>Abrir reciente</translation>
    </message>
    <message>
        <source>Open the Neural Workbench window, or run a command with no display.</source>
        <translation>Abre la ventana de Neural Workbench, o ejecuta un comando sin pantalla.</translation>
    </message>
    <message>
        <source>Open the log folder</source>
        <translation>Abrir la carpeta de registros</translation>
    </message>
    <message>
        <source>Opening {name}</source>
        <translation>Abriendo {name}</translation>
    </message>
    <message>
        <source>Options and export</source>
        <translation>Opciones y exportación</translation>
    </message>
    <message>
        <source>Or bring your own data</source>
        <translation>O trae tus propios datos</translation>
    </message>
    <message>
        <source>Order</source>
        <translation>Orden</translation>
    </message>
    <message>
        <source>Order of the classes</source>
        <translation>Orden de las clases</translation>
    </message>
    <message>
        <source>Orientation</source>
        <translation>Orientación</translation>
    </message>
    <message>
        <source>Other columns</source>
        <translation>Otras columnas</translation>
    </message>
    <message>
        <source>Other neurons that change: {n}.</source>
        <translation>Otras neuronas que cambian: {n}.</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>Salida</translation>
    </message>
    <message>
        <source>Output a</source>
        <translation>Salida a</translation>
    </message>
    <message>
        <source>Output class</source>
        <translation>Clase de salida</translation>
    </message>
    <message>
        <source>Output function</source>
        <translation>Función de salida</translation>
    </message>
    <message>
        <source>Output layer</source>
        <translation>Capa de salida</translation>
    </message>
    <message>
        <source>Over {n} bootstrap resamples, the clusters&apos; mean Jaccard indices ranged from {low} to {high}.</source>
        <translation>En {n} remuestras bootstrap, los índices de Jaccard medios de los grupos estuvieron entre {low} y {high}.</translation>
    </message>
    <message>
        <source>Overlapping classes</source>
        <translation>Clases solapadas</translation>
    </message>
    <message>
        <source>Overlays</source>
        <translation>Superposiciones</translation>
    </message>
    <message>
        <source>Padding</source>
        <translation>Relleno</translation>
    </message>
    <message>
        <source>Paint</source>
        <translation>Pintar</translation>
    </message>
    <message>
        <source>Paint data</source>
        <translation>Pintar datos</translation>
    </message>
    <message>
        <source>Paint on</source>
        <translation>Pintar en</translation>
    </message>
    <message>
        <source>Paint on this data…</source>
        <translation>Pintar sobre estos datos…</translation>
    </message>
    <message>
        <source>Painted data</source>
        <translation>Datos pintados</translation>
    </message>
    <message>
        <source>Paint…</source>
        <translation>Pintar…</translation>
    </message>
    <message>
        <source>Pairs that differ</source>
        <translation>Pares que difieren</translation>
    </message>
    <message>
        <source>Panel</source>
        <translation>Panel</translation>
    </message>
    <message>
        <source>Panel letters</source>
        <translation>Letras de los paneles</translation>
    </message>
    <message>
        <source>Panels</source>
        <translation>Paneles</translation>
    </message>
    <message>
        <source>Parameter</source>
        <translation>Parámetro</translation>
    </message>
    <message>
        <source>Parameters per epoch</source>
        <translation>Parámetros por época</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>Pegar</translation>
    </message>
    <message>
        <source>Paste cells from a spreadsheet, Matlab text or a whole handout here.</source>
        <translation>Pega aquí celdas de una hoja de cálculo, texto de Matlab o un guion de prácticas entero.</translation>
    </message>
    <message>
        <source>Pasted data</source>
        <translation>Datos pegados</translation>
    </message>
    <message>
        <source>Pasted text</source>
        <translation>Texto pegado</translation>
    </message>
    <message>
        <source>Paste…</source>
        <translation>Pegar…</translation>
    </message>
    <message>
        <source>Path of the rows</source>
        <translation>Trayectoria de las filas</translation>
    </message>
    <message>
        <source>Paths between clusters</source>
        <translation>Trayectorias entre grupos</translation>
    </message>
    <message>
        <source>Patience</source>
        <translation>Paciencia</translation>
    </message>
    <message>
        <source>Pattern</source>
        <translation>Patrón</translation>
    </message>
    <message>
        <source>Pattern {name}</source>
        <translation>Patrón {name}</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>Pausar</translation>
    </message>
    <message>
        <source>Penalty ratio</source>
        <translation>Razón de penalización</translation>
    </message>
    <message>
        <source>Percentages</source>
        <translation>Porcentajes</translation>
    </message>
    <message>
        <source>Percentages in “{name}” are read as fractions: 30% is 0.3 (--percent).</source>
        <translation>Los porcentajes de «{name}» se leen como fracciones: 30 % es 0,3 (--percent).</translation>
    </message>
    <message>
        <source>Percentages of each class</source>
        <translation>Porcentajes de cada clase</translation>
    </message>
    <message>
        <source>Perceptron</source>
        <translation>Perceptrón</translation>
    </message>
    <message>
        <source>Persistence</source>
        <translation>Persistencia</translation>
    </message>
    <message>
        <source>Persistence RMSE</source>
        <translation>RMSE de la persistencia</translation>
    </message>
    <message>
        <source>Persistence R²</source>
        <translation>R² de la persistencia</translation>
    </message>
    <message>
        <source>Persistence baseline</source>
        <translation>Referencia de persistencia</translation>
    </message>
    <message>
        <source>Persistence on the same rows: {scores}.</source>
        <translation>Persistencia en las mismas filas: {scores}.</translation>
    </message>
    <message>
        <source>Pictures</source>
        <translation>Imágenes</translation>
    </message>
    <message>
        <source>Pictures of shapes</source>
        <translation>Imágenes de figuras</translation>
    </message>
    <message>
        <source>Plots and measures</source>
        <translation>Gráficos y medidas</translation>
    </message>
    <message>
        <source>Point (1.5)</source>
        <translation>Punto (1.5)</translation>
    </message>
    <message>
        <source>Points: {n}</source>
        <translation>Puntos: {n}</translation>
    </message>
    <message>
        <source>Polak–Ribière</source>
        <translation>Polak–Ribière</translation>
    </message>
    <message>
        <source>Polynomial</source>
        <translation>Polinómica</translation>
    </message>
    <message>
        <source>Positive</source>
        <translation>Positivo</translation>
    </message>
    <message>
        <source>Powell–Beale</source>
        <translation>Powell–Beale</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>Precisión</translation>
    </message>
    <message>
        <source>Predict</source>
        <translation>Predecir</translation>
    </message>
    <message>
        <source>Predict first</source>
        <translation>Predecir antes</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>Predicha</translation>
    </message>
    <message>
        <source>Predicted against actual</source>
        <translation>Predicho frente a real</translation>
    </message>
    <message>
        <source>Predicted {name}</source>
        <translation>{name} (predicción)</translation>
    </message>
    <message>
        <source>Predicted: {answer}</source>
        <translation>Predicción: {answer}</translation>
    </message>
    <message>
        <source>Prediction</source>
        <translation>Predicción</translation>
    </message>
    <message>
        <source>Predicts a series from the earlier values of its inputs.</source>
        <translation>Predice una serie a partir de los valores anteriores de sus entradas.</translation>
    </message>
    <message>
        <source>Predicts the next value of a series from earlier inputs and its own earlier values.</source>
        <translation>Predice el siguiente valor de una serie a partir de las entradas anteriores y de sus propios valores anteriores.</translation>
    </message>
    <message>
        <source>Predicts the next value of a series from its own earlier values.</source>
        <translation>Predice el siguiente valor de una serie a partir de sus propios valores anteriores.</translation>
    </message>
    <message>
        <source>Preparation steps</source>
        <translation>Pasos de preparación</translation>
    </message>
    <message>
        <source>Preparing the example</source>
        <translation>Preparando el ejemplo</translation>
    </message>
    <message>
        <source>Preparing the lesson</source>
        <translation>Preparando la lección</translation>
    </message>
    <message>
        <source>Present the samples in a new random order each epoch, not in the table&apos;s order.</source>
        <translation>Presenta las muestras en un orden aleatorio distinto en cada época, no en el de la tabla.</translation>
    </message>
    <message>
        <source>Presentation mode</source>
        <translation>Modo presentación</translation>
    </message>
    <message>
        <source>Preset</source>
        <translation>Preajuste</translation>
    </message>
    <message>
        <source>Press New network</source>
        <translation>Pulsa «Nueva red»</translation>
    </message>
    <message>
        <source>Press Next step, or choose a sample: click it, or type its number.</source>
        <translation>Pulsa «Paso siguiente» o elige una muestra: haz clic en ella o escribe su número.</translation>
    </message>
    <message>
        <source>Press “Cluster the map”, under Analyse ▸ Clusters.</source>
        <translation>Pulsa «Agrupar el mapa», en Analizar ▸ Grupos.</translation>
    </message>
    <message>
        <source>Press “Measure stability”, under Analyse ▸ Quality.</source>
        <translation>Pulsa «Medir la estabilidad», en Analizar ▸ Calidad.</translation>
    </message>
    <message>
        <source>Pretrained</source>
        <translation>Preentrenada</translation>
    </message>
    <message>
        <source>Pretrained base</source>
        <translation>Base preentrenada</translation>
    </message>
    <message>
        <source>Pretrained {n}</source>
        <translation>Preentrenada {n}</translation>
    </message>
    <message>
        <source>Previous epoch</source>
        <translation>Época anterior</translation>
    </message>
    <message>
        <source>Previous step</source>
        <translation>Paso anterior</translation>
    </message>
    <message>
        <source>Previous tab</source>
        <translation>Pestaña anterior</translation>
    </message>
    <message>
        <source>Principal plane</source>
        <translation>Plano principal</translation>
    </message>
    <message>
        <source>Probabilistic network (PNN)</source>
        <translation>Red probabilística (PNN)</translation>
    </message>
    <message>
        <source>Probability</source>
        <translation>Probabilidad</translation>
    </message>
    <message>
        <source>Profiles</source>
        <translation>Perfiles</translation>
    </message>
    <message>
        <source>Progress of this epoch</source>
        <translation>Progreso de esta época</translation>
    </message>
    <message>
        <source>Project</source>
        <translation>Proyecto</translation>
    </message>
    <message>
        <source>Pseudo-inverse</source>
        <translation>Pseudoinversa</translation>
    </message>
    <message>
        <source>Pulled and pushed</source>
        <translation>Atraer y repeler</translation>
    </message>
    <message>
        <source>Purity</source>
        <translation>Pureza</translation>
    </message>
    <message>
        <source>Python predictor</source>
        <translation>Predictor de Python</translation>
    </message>
    <message>
        <source>Python script</source>
        <translation>Script de Python</translation>
    </message>
    <message>
        <source>QE</source>
        <translation>Error de cuantización</translation>
    </message>
    <message>
        <source>Quality</source>
        <translation>Calidad</translation>
    </message>
    <message>
        <source>Quantisation error</source>
        <translation>Error de cuantización</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Salir</translation>
    </message>
    <message>
        <source>R</source>
        <translation>R</translation>
    </message>
    <message>
        <source>RMSE</source>
        <translation>RMSE</translation>
    </message>
    <message>
        <source>ROC curves</source>
        <translation>Curvas ROC</translation>
    </message>
    <message>
        <source>Radial basis layer</source>
        <translation>Capa de base radial</translation>
    </message>
    <message>
        <source>Radial basis network</source>
        <translation>Red de base radial</translation>
    </message>
    <message>
        <source>Radial layer</source>
        <translation>Capa radial</translation>
    </message>
    <message>
        <source>Radius</source>
        <translation>Radio</translation>
    </message>
    <message>
        <source>Radius decay</source>
        <translation>Caída del radio</translation>
    </message>
    <message>
        <source>Radius ε</source>
        <translation>Radio ε</translation>
    </message>
    <message>
        <source>Raise the L2 penalty</source>
        <translation>Subir la penalización L2</translation>
    </message>
    <message>
        <source>Raise the L2 penalty.</source>
        <translation>Aumenta la penalización L2.</translation>
    </message>
    <message>
        <source>Raise the cost.</source>
        <translation>Aumenta el coste.</translation>
    </message>
    <message>
        <source>Raise the dropout</source>
        <translation>Subir el dropout</translation>
    </message>
    <message>
        <source>Raise the dropout.</source>
        <translation>Aumenta el dropout.</translation>
    </message>
    <message>
        <source>Raise the ridge.</source>
        <translation>Aumenta la regularización.</translation>
    </message>
    <message>
        <source>Ramp, 0 to 1</source>
        <translation>Rampa, 0 a 1</translation>
    </message>
    <message>
        <source>Ramp, −1 to 1</source>
        <translation>Rampa, −1 a 1</translation>
    </message>
    <message>
        <source>Random</source>
        <translation>Aleatorio</translation>
    </message>
    <message>
        <source>Random rows</source>
        <translation>Filas al azar</translation>
    </message>
    <message>
        <source>Random start</source>
        <translation>Inicio al azar</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>Alcance</translation>
    </message>
    <message>
        <source>Rate decay</source>
        <translation>Caída del factor</translation>
    </message>
    <message>
        <source>Rate decrease</source>
        <translation>Reducción de la tasa</translation>
    </message>
    <message>
        <source>Rate increase</source>
        <translation>Aumento de la tasa</translation>
    </message>
    <message>
        <source>Rate schedule</source>
        <translation>Evolución del factor</translation>
    </message>
    <message>
        <source>ReLU</source>
        <translation>ReLU</translation>
    </message>
    <message>
        <source>Reached: {n} of {total}</source>
        <translation>Alcanzadas: {n} de {total}</translation>
    </message>
    <message>
        <source>Read with: {flags}</source>
        <translation>Leído con: {flags}</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>Leyendo</translation>
    </message>
    <message>
        <source>Reading {name}</source>
        <translation>Leyendo {name}</translation>
    </message>
    <message>
        <source>Recall</source>
        <translation>Sensibilidad</translation>
    </message>
    <message>
        <source>Recall of a pattern</source>
        <translation>Recuperación de un patrón</translation>
    </message>
    <message>
        <source>Recall with 10 % noise</source>
        <translation>Recuperación con 10 % de ruido</translation>
    </message>
    <message>
        <source>Recent projects</source>
        <translation>Proyectos recientes</translation>
    </message>
    <message>
        <source>Recipe</source>
        <translation>Preparación</translation>
    </message>
    <message>
        <source>Recover</source>
        <translation>Recuperar</translation>
    </message>
    <message>
        <source>Recovering</source>
        <translation>Recuperando</translation>
    </message>
    <message>
        <source>Rectangular</source>
        <translation>Rectangular</translation>
    </message>
    <message>
        <source>Recurrent layer</source>
        <translation>Capa recurrente</translation>
    </message>
    <message>
        <source>Recurrent network</source>
        <translation>Red recurrente</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>Rehacer</translation>
    </message>
    <message>
        <source>Refine</source>
        <translation>Refinar</translation>
    </message>
    <message>
        <source>Refinement</source>
        <translation>Refinamiento</translation>
    </message>
    <message>
        <source>Refinement changes nothing in this epoch. It looks only once the error has almost stopped falling, and keeps a move only if the error falls.</source>
        <translation>El refinamiento no cambia nada en esta época. Solo actúa cuando el error casi ha dejado de bajar, y conserva un movimiento solo si el error baja.</translation>
    </message>
    <message>
        <source>Refresh</source>
        <translation>Actualizar</translation>
    </message>
    <message>
        <source>Refresh with a newer file</source>
        <translation>Actualizar con un archivo más reciente</translation>
    </message>
    <message>
        <source>Refresh with a newer file…</source>
        <translation>Actualizar con un archivo más reciente…</translation>
    </message>
    <message>
        <source>Refreshing</source>
        <translation>Actualizando</translation>
    </message>
    <message>
        <source>Refresh…</source>
        <translation>Actualizar…</translation>
    </message>
    <message>
        <source>Regenerate</source>
        <translation>Regenerar</translation>
    </message>
    <message>
        <source>Regenerate its networks</source>
        <translation>Regenerar sus redes</translation>
    </message>
    <message>
        <source>Regenerate on the new data</source>
        <translation>Regenerar con los datos nuevos</translation>
    </message>
    <message>
        <source>Regenerating</source>
        <translation>Regenerando</translation>
    </message>
    <message>
        <source>Regions</source>
        <translation>Regiones</translation>
    </message>
    <message>
        <source>Regression for each set</source>
        <translation>Regresión por conjunto</translation>
    </message>
    <message>
        <source>Reinitialise</source>
        <translation>Reinicializar</translation>
    </message>
    <message>
        <source>Reinitialise with another seed</source>
        <translation>Reinicializar con otra semilla</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>Quitar</translation>
    </message>
    <message>
        <source>Remove the clusters</source>
        <translation>Quitar los grupos</translation>
    </message>
    <message>
        <source>Remove the step</source>
        <translation>Quitar el paso</translation>
    </message>
    <message>
        <source>Remove this panel</source>
        <translation>Quitar este panel</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>Renombrar</translation>
    </message>
    <message>
        <source>Rename the column</source>
        <translation>Renombrar la columna</translation>
    </message>
    <message>
        <source>Rename {name}</source>
        <translation>Renombrar {name}</translation>
    </message>
    <message>
        <source>Repeated names were numbered: {names}.</source>
        <translation>Se han numerado los nombres repetidos: {names}.</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>Reemplazar</translation>
    </message>
    <message>
        <source>Replace it</source>
        <translation>Reemplazarlo</translation>
    </message>
    <message>
        <source>Replaced the earlier network “{name}”.</source>
        <translation>Se ha reemplazado la red anterior «{name}».</translation>
    </message>
    <message>
        <source>Replaced the existing file {path}.</source>
        <translation>Se ha reemplazado el archivo existente {path}.</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>Reproducir</translation>
    </message>
    <message>
        <source>Replay a project&apos;s preparation and training on a newer data file.</source>
        <translation>Repite la preparación y el entrenamiento de un proyecto con un archivo de datos más reciente.</translation>
    </message>
    <message>
        <source>Report</source>
        <translation>Informe</translation>
    </message>
    <message>
        <source>Report (HTML)</source>
        <translation>Informe (HTML)</translation>
    </message>
    <message>
        <source>Report (PDF)</source>
        <translation>Informe (PDF)</translation>
    </message>
    <message>
        <source>ResNet-18</source>
        <translation>ResNet-18</translation>
    </message>
    <message>
        <source>ResNet-50</source>
        <translation>ResNet-50</translation>
    </message>
    <message>
        <source>Resolution (dpi)</source>
        <translation>Resolución (ppp)</translation>
    </message>
    <message>
        <source>Response against time</source>
        <translation>Respuesta en el tiempo</translation>
    </message>
    <message>
        <source>Response to each input</source>
        <translation>Respuesta a cada entrada</translation>
    </message>
    <message>
        <source>Response to each input (CSV for a Spanish spreadsheet)</source>
        <translation>Respuesta a cada entrada (CSV con coma decimal)</translation>
    </message>
    <message>
        <source>Response to each input (CSV)</source>
        <translation>Respuesta a cada entrada (CSV)</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>Resultado</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>Resultados</translation>
    </message>
    <message>
        <source>Rewind {name}</source>
        <translation>Rebobinar {name}</translation>
    </message>
    <message>
        <source>Ridge</source>
        <translation>Regularización</translation>
    </message>
    <message>
        <source>Right: number {guess} ties with number {winner}, which wins.</source>
        <translation>Correcto: el número {guess} empata con el {winner}, que gana.</translation>
    </message>
    <message>
        <source>Right: number {winner} wins.</source>
        <translation>Correcto: gana el número {winner}.</translation>
    </message>
    <message>
        <source>Right: {n} of {total}</source>
        <translation>Aciertos: {n} de {total}</translation>
    </message>
    <message>
        <source>Ring</source>
        <translation>Anillo</translation>
    </message>
    <message>
        <source>Rings</source>
        <translation>Anillos</translation>
    </message>
    <message>
        <source>Rise in RMSE</source>
        <translation>Aumento del RMSE</translation>
    </message>
    <message>
        <source>Robust (median and IQR)</source>
        <translation>Robusta (mediana y RIC)</translation>
    </message>
    <message>
        <source>Role</source>
        <translation>Papel</translation>
    </message>
    <message>
        <source>Role of the chosen columns</source>
        <translation>Papel de las columnas elegidas</translation>
    </message>
    <message>
        <source>Row indices must be whole numbers below {n}.</source>
        <translation>Los índices de fila deben ser números enteros menores que {n}.</translation>
    </message>
    <message>
        <source>Row names</source>
        <translation>Nombres de las filas</translation>
    </message>
    <message>
        <source>Row number</source>
        <translation>Número de fila</translation>
    </message>
    <message>
        <source>Row weights are not applied: every row counts once. Rows with a weight other than 1: {n}, with weights from {low} to {high}.</source>
        <translation>No se aplican los pesos de las filas: cada fila cuenta una vez. Filas con un peso distinto de 1: {n}, con pesos de {low} a {high}.</translation>
    </message>
    <message>
        <source>Row {name}</source>
        <translation>Fila {name}</translation>
    </message>
    <message>
        <source>Row {row} could be data, or numbers that name the columns.</source>
        <translation>La fila {row} podría contener datos, o números que dan nombre a las columnas.</translation>
    </message>
    <message>
        <source>Row {row} has more cells than the table has columns. Check the separator and the header row, and that text or decimals holding the separator are in quotes.</source>
        <translation>La fila {row} tiene más celdas que columnas la tabla. Revisa el separador y la fila de encabezado, y que vayan entre comillas los textos o decimales que contengan el separador.</translation>
    </message>
    <message>
        <source>Rows (%)</source>
        <translation>Filas (%)</translation>
    </message>
    <message>
        <source>Rows as bitmaps</source>
        <translation>Mapas de bits</translation>
    </message>
    <message>
        <source>Rows not scored, because the network does not know their class: {n}.</source>
        <translation>Filas sin evaluar, porque la red no conoce su clase: {n}.</translation>
    </message>
    <message>
        <source>Rows removed: {removed}. Rows left: {kept}.</source>
        <translation>Filas quitadas: {removed}. Filas que quedan: {kept}.</translation>
    </message>
    <message>
        <source>Rows scored: {n}. {scores}.</source>
        <translation>Filas evaluadas: {n}. {scores}.</translation>
    </message>
    <message>
        <source>Rows that lack a value at a delay get no result: {n}. The longest delay is {delay}.</source>
        <translation>Filas sin resultado porque les falta un valor en algún retardo: {n}. El retardo más largo es {delay}.</translation>
    </message>
    <message>
        <source>Rows that were added by hand are not kept: {n}.</source>
        <translation>No se conservan las filas añadidas a mano: {n}.</translation>
    </message>
    <message>
        <source>Rows that were removed by hand without a step are back: {n}.</source>
        <translation>Vuelven las filas que se quitaron a mano sin un paso: {n}.</translation>
    </message>
    <message>
        <source>Rows were removed by hand (n = {n}): {rows}.</source>
        <translation>Se quitaron filas a mano (n = {n}): {rows}.</translation>
    </message>
    <message>
        <source>Rows with a repeated time are left out: {n} (row {rows}).</source>
        <translation>Filas que se omiten por tener un tiempo repetido: {n} (fila {rows}).</translation>
    </message>
    <message>
        <source>Rows with no time are left out: {n} (row {rows}).</source>
        <translation>Filas que se omiten por no tener tiempo: {n} (fila {rows}).</translation>
    </message>
    <message>
        <source>Rows without a time or a site: {n}.</source>
        <translation>Filas sin fecha o sin punto de muestreo: {n}.</translation>
    </message>
    <message>
        <source>Rows without a time: {n}.</source>
        <translation>Filas sin fecha: {n}.</translation>
    </message>
    <message>
        <source>Rows without coordinates: {n}.</source>
        <translation>Filas sin coordenadas: {n}.</translation>
    </message>
    <message>
        <source>Rows × columns of the bitmap, and the order in which the values fill it</source>
        <translation>Filas × columnas del mapa de bits, y el orden en que lo llenan los valores</translation>
    </message>
    <message>
        <source>Rprop</source>
        <translation>Rprop</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>Ejecutar</translation>
    </message>
    <message>
        <source>Run a Matlab lab, and save its networks in a project.</source>
        <translation>Ejecuta una práctica de Matlab y guarda sus redes en un proyecto.</translation>
    </message>
    <message>
        <source>Run the lab</source>
        <translation>Ejecutar la práctica</translation>
    </message>
    <message>
        <source>Running commands</source>
        <translation>Ejecutando comandos</translation>
    </message>
    <message>
        <source>Sampling</source>
        <translation>Muestreo</translation>
    </message>
    <message>
        <source>Save as PNG…</source>
        <translation>Guardar como PNG…</translation>
    </message>
    <message>
        <source>Saved {names} in {path}.</source>
        <translation>Se ha guardado {names} en {path}.</translation>
    </message>
    <message>
        <source>Saved {path}.</source>
        <translation>Se ha guardado {path}.</translation>
    </message>
    <message>
        <source>Scaled conjugate gradient</source>
        <translation>Gradiente conjugado escalado</translation>
    </message>
    <message>
        <source>Scaled inputs</source>
        <translation>Entradas escaladas</translation>
    </message>
    <message>
        <source>Scatter plot</source>
        <translation>Diagrama de dispersión</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>Puntuación</translation>
    </message>
    <message>
        <source>Search by name, or by Matlab&apos;s name</source>
        <translation>Buscar por nombre, o por el nombre de Matlab</translation>
    </message>
    <message>
        <source>Search results</source>
        <translation>Resultados de la búsqueda</translation>
    </message>
    <message>
        <source>Search the manual</source>
        <translation>Buscar en el manual</translation>
    </message>
    <message>
        <source>Search, e.g. newff</source>
        <translation>Buscar, p. ej. newff</translation>
    </message>
    <message>
        <source>Sections found: {n}</source>
        <translation>Secciones encontradas: {n}</translation>
    </message>
    <message>
        <source>Series</source>
        <translation>Serie</translation>
    </message>
    <message>
        <source>Set {name}</source>
        <translation>Asignar {name}</translation>
    </message>
    <message>
        <source>Set {name} to {value} in row {row}</source>
        <translation>Poner {name} a {value} en la fila {row}</translation>
    </message>
    <message>
        <source>Several rows have the ID “{name}”.</source>
        <translation>Varias filas tienen el identificador «{name}».</translation>
    </message>
    <message>
        <source>Show how a file is read: columns, kinds, roles, missing values and means.</source>
        <translation>Muestra cómo se lee un archivo: columnas, tipos, papeles, huecos y medias.</translation>
    </message>
    <message>
        <source>Show the errors</source>
        <translation>Mostrar los errores</translation>
    </message>
    <message>
        <source>Show the tests</source>
        <translation>Mostrar las pruebas</translation>
    </message>
    <message>
        <source>Simulates a system from its inputs alone: it feeds back its own outputs.</source>
        <translation>Simula un sistema solo a partir de sus entradas: realimenta sus propias salidas.</translation>
    </message>
    <message>
        <source>Site</source>
        <translation>Punto de muestreo</translation>
    </message>
    <message>
        <source>Sort by the chosen column</source>
        <translation>Ordenar por la columna elegida</translation>
    </message>
    <message>
        <source>Sort by {name}, ascending</source>
        <translation>Ordenar por {name}, de menor a mayor</translation>
    </message>
    <message>
        <source>Sort by {name}, descending</source>
        <translation>Ordenar por {name}, de mayor a menor</translation>
    </message>
    <message>
        <source>Sort rows</source>
        <translation>Ordenar filas</translation>
    </message>
    <message>
        <source>Split the rows by a column or by fractions, not both.</source>
        <translation>Divide las filas por una columna o por proporciones, no de ambas formas.</translation>
    </message>
    <message>
        <source>Spurious state</source>
        <translation>Estado espurio</translation>
    </message>
    <message>
        <source>Square root</source>
        <translation>Raíz cuadrada</translation>
    </message>
    <message>
        <source>Stable state</source>
        <translation>Estado estable</translation>
    </message>
    <message>
        <source>Start anyway</source>
        <translation>Empezar de todos modos</translation>
    </message>
    <message>
        <source>Start of test</source>
        <translation>Inicio de prueba</translation>
    </message>
    <message>
        <source>Start of validation</source>
        <translation>Inicio de validación</translation>
    </message>
    <message>
        <source>Statistic</source>
        <translation>Estadístico</translation>
    </message>
    <message>
        <source>Statistics</source>
        <translation>Estadística</translation>
    </message>
    <message>
        <source>Step decrease</source>
        <translation>Reducción del paso</translation>
    </message>
    <message>
        <source>Step increase</source>
        <translation>Aumento del paso</translation>
    </message>
    <message>
        <source>Step through it</source>
        <translation>Ir paso a paso</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>Pasos</translation>
    </message>
    <message>
        <source>Stop after this many seconds of training. Automatic sets no limit.</source>
        <translation>Para tras estos segundos de entrenamiento. En automático no hay límite.</translation>
    </message>
    <message>
        <source>Stop reason</source>
        <translation>Motivo de parada</translation>
    </message>
    <message>
        <source>Stop when the length of the gradient is below this value.</source>
        <translation>Para cuando la norma del gradiente es menor que este valor.</translation>
    </message>
    <message>
        <source>Stop when the training loss is at or below this value. With 0 there is no goal.</source>
        <translation>Para cuando la pérdida de entrenamiento es menor o igual que este valor. Con 0 no se aplica.</translation>
    </message>
    <message>
        <source>Stop when μ exceeds this value.</source>
        <translation>Para cuando μ supera este valor.</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>Detenido.</translation>
    </message>
    <message>
        <source>Stored patterns</source>
        <translation>Patrones guardados</translation>
    </message>
    <message>
        <source>Stores each row as a pattern of two values, such as 0 and 1, and recalls it from a noisy copy.</source>
        <translation>Guarda cada fila como un patrón de dos valores, como 0 y 1, y lo recupera a partir de una copia con ruido.</translation>
    </message>
    <message>
        <source>Style</source>
        <translation>Estilo</translation>
    </message>
    <message>
        <source>Sweeping on a cluster needs Dask, which the installers do not include. Sweep on this computer, or install Neural Workbench from source.</source>
        <translation>El barrido en un clúster necesita Dask, que los instaladores no incluyen. Haz el barrido en este equipo o instala Neural Workbench desde el código fuente.</translation>
    </message>
    <message>
        <source>Symmetric step</source>
        <translation>Escalón simétrico</translation>
    </message>
    <message>
        <source>Table with filled cells</source>
        <translation>Tabla con celdas rellenadas</translation>
    </message>
    <message>
        <source>Table with filled cells (CSV)</source>
        <translation>Tabla con celdas rellenadas (CSV)</translation>
    </message>
    <message>
        <source>Take the logarithm of every numeric input, or of none.</source>
        <translation>Tomar el logaritmo de todas las entradas numéricas, o de ninguna.</translation>
    </message>
    <message>
        <source>Target class</source>
        <translation>Clase objetivo</translation>
    </message>
    <message>
        <source>Target t</source>
        <translation>Objetivo t</translation>
    </message>
    <message>
        <source>Test rows get no answer until you show the test result (in a command, --show-test; in Python, show_test=True). Hidden rows: {n}.</source>
        <translation>Las filas de prueba quedan sin respuesta hasta que muestres el resultado de prueba (en un comando, --show-test; en Python, show_test=True). Filas ocultas: {n}.</translation>
    </message>
    <message>
        <source>Tests between clusters</source>
        <translation>Pruebas entre grupos</translation>
    </message>
    <message>
        <source>Tests between clusters (CSV)</source>
        <translation>Pruebas entre grupos (CSV)</translation>
    </message>
    <message>
        <source>The RMSE, on the same rows, of predicting that the last known value persists.</source>
        <translation>El RMSE, en las mismas filas, de predecir que se mantiene el último valor conocido.</translation>
    </message>
    <message>
        <source>The R², on the same rows, of predicting that the last known value persists.</source>
        <translation>El R², en las mismas filas, de predecir que se mantiene el último valor conocido.</translation>
    </message>
    <message>
        <source>The Widrow–Hoff rule adds α·e·p after each sample, or the sum of those once per epoch. Least squares solves for the best weights in one epoch.</source>
        <translation>La regla de Widrow–Hoff suma α·e·p tras cada muestra, o la suma de esos términos una vez por época. Mínimos cuadrados calcula los mejores pesos en una época.</translation>
    </message>
    <message>
        <source>The Widrow–Hoff rule: each weight moves in proportion to the error and to its own input.</source>
        <translation>La regla de Widrow–Hoff: cada peso se mueve en proporción al error y a su propia entrada.</translation>
    </message>
    <message>
        <source>The assertion failed.</source>
        <translation>La aserción no se cumple.</translation>
    </message>
    <message>
        <source>The base-10 logarithm was taken of {names}.</source>
        <translation>Se tomó el logaritmo decimal de {names}.</translation>
    </message>
    <message>
        <source>The best {n} sections</source>
        <translation>Las {n} secciones más relevantes</translation>
    </message>
    <message>
        <source>The centred log-ratio needs at least two columns.</source>
        <translation>El logcociente centrado necesita al menos dos columnas.</translation>
    </message>
    <message>
        <source>The centred log-ratio transformation was applied to {names}.</source>
        <translation>Se aplicó la transformación de logcociente centrado a {names}.</translation>
    </message>
    <message>
        <source>The change of the weights over which the curvature is estimated.</source>
        <translation>El cambio de los pesos con el que se estima la curvatura.</translation>
    </message>
    <message>
        <source>The class fractions must sum to 1.</source>
        <translation>Las fracciones de las clases deben sumar 1.</translation>
    </message>
    <message>
        <source>The classes are not linearly separable: no straight boundary divides them.</source>
        <translation>Las clases no son linealmente separables: ninguna frontera recta las divide.</translation>
    </message>
    <message>
        <source>The clusters were compared by Kruskal–Wallis tests, or χ² tests for categories, and in pairs by Mann–Whitney or χ² tests with Holm&apos;s adjustment (significance level {level}).</source>
        <translation>Los grupos se compararon con pruebas de Kruskal–Wallis, o de χ² para las categorías, y por pares con pruebas de Mann–Whitney o de χ² con el ajuste de Holm (nivel de significación {level}).</translation>
    </message>
    <message>
        <source>The colours of continuous values. Clusters and classes keep theirs.</source>
        <translation>Los colores de los valores continuos. Los grupos y las clases conservan los suyos.</translation>
    </message>
    <message>
        <source>The columns of “{name}” have no names, so the data must have exactly its inputs ({inputs}) and then its targets ({targets}), apart from the time. It has {given}.</source>
        <translation>Las columnas de «{name}» no tienen nombre, así que los datos deben tener exactamente sus entradas ({inputs}) y después sus objetivos ({targets}), aparte del tiempo. Tienen {given}.</translation>
    </message>
    <message>
        <source>The computation was cancelled.</source>
        <translation>Se ha cancelado el cálculo.</translation>
    </message>
    <message>
        <source>The correlation of the predicted and the actual values on the training rows.</source>
        <translation>La correlación entre los valores predichos y los reales en las filas de entrenamiento.</translation>
    </message>
    <message>
        <source>The correlation of the predicted and the actual values on the validation rows.</source>
        <translation>La correlación entre los valores predichos y los reales en las filas de validación.</translation>
    </message>
    <message>
        <source>The correlation of the predicted and the actual values.</source>
        <translation>La correlación entre los valores predichos y los reales.</translation>
    </message>
    <message>
        <source>The damping that is added to the curvature in the first step.</source>
        <translation>La amortiguación que se suma a la curvatura en el primer paso.</translation>
    </message>
    <message>
        <source>The data has no numeric column.</source>
        <translation>Los datos no tienen ninguna columna numérica.</translation>
    </message>
    <message>
        <source>The data has no such row.</source>
        <translation>Los datos no tienen esa fila.</translation>
    </message>
    <message>
        <source>The data set “{name}” (n = {n} rows) was analysed.</source>
        <translation>Se analizó el conjunto de datos «{name}» (n = {n} filas).</translation>
    </message>
    <message>
        <source>The details are on the clipboard. Paste them in your report.</source>
        <translation>Los detalles están en el portapapeles. Pégalos en tu informe.</translation>
    </message>
    <message>
        <source>The distance at which a neuron&apos;s output falls to a half. Automatic takes the one that best predicts each training row from the others.</source>
        <translation>La distancia a la que la salida de una neurona cae a la mitad. En automático se toma la que mejor predice cada fila de entrenamiento a partir de las demás.</translation>
    </message>
    <message>
        <source>The earlier project is kept as {path}.</source>
        <translation>El proyecto anterior se conserva como {path}.</translation>
    </message>
    <message>
        <source>The earlier steps at which each hidden layer reads its own outputs.</source>
        <translation>Los pasos anteriores en los que cada capa oculta lee sus propias salidas.</translation>
    </message>
    <message>
        <source>The earlier steps whose inputs are read, such as 1, 2 or 1:24. With 0 the network reads the present step, so it estimates and does not forecast.</source>
        <translation>Los pasos anteriores cuyas entradas se leen, como 1, 2 o 1:24. Con 0 la red lee el paso actual, así que estima y no pronostica.</translation>
    </message>
    <message>
        <source>The earlier steps whose targets are read, such as 1, 2, 24. Empty reads none.</source>
        <translation>Los pasos anteriores cuyos objetivos se leen, como 1, 2, 24. Si se deja vacío, no se lee ninguno.</translation>
    </message>
    <message>
        <source>The error is zero, so the weights do not change.</source>
        <translation>El error es cero, así que los pesos no cambian.</translation>
    </message>
    <message>
        <source>The expression is incomplete.</source>
        <translation>La expresión está incompleta.</translation>
    </message>
    <message>
        <source>The factor on each correction. From zero weights it changes their size, but not the outputs.</source>
        <translation>El factor de cada corrección. Si los pesos parten de cero, cambia su tamaño, pero no las salidas.</translation>
    </message>
    <message>
        <source>The factor α on each step. Automatic chooses one that is stable on the training rows.</source>
        <translation>El factor α de cada paso. En automático se elige uno que es estable con las filas de entrenamiento.</translation>
    </message>
    <message>
        <source>The first argument must be a network.</source>
        <translation>El primer argumento debe ser una red.</translation>
    </message>
    <message>
        <source>The first step&apos;s damping. Automatic is 0.001, or 0.005 for Bayesian regularisation.</source>
        <translation>La amortiguación del primer paso. En automático es 0,001, o 0,005 en la regularización bayesiana.</translation>
    </message>
    <message>
        <source>The first step&apos;s damping. Automatic is 1, or 0.001 with Matlab&apos;s formulas, or 0.005 for Bayesian regularisation.</source>
        <translation>La amortiguación del primer paso. En automático es 1, o 0,001 con las fórmulas de Matlab, o 0,005 con regularización bayesiana.</translation>
    </message>
    <message>
        <source>The first {n} of {total} inputs</source>
        <translation>Las primeras {n} de {total} entradas</translation>
    </message>
    <message>
        <source>The flags are those of workbench train.</source>
        <translation>Las opciones son las de workbench train.</translation>
    </message>
    <message>
        <source>The font “{name}” is not installed. Installed fonts include {names}.</source>
        <translation>La fuente «{name}» no está instalada. Entre las instaladas están {names}.</translation>
    </message>
    <message>
        <source>The fraction of a class&apos;s predictions that are right, averaged over classes.</source>
        <translation>La fracción de las predicciones de una clase que son correctas, promediada entre las clases.</translation>
    </message>
    <message>
        <source>The fraction of a class&apos;s rows that are found, averaged over classes.</source>
        <translation>La fracción de las filas de una clase que se detectan, promediada entre las clases.</translation>
    </message>
    <message>
        <source>The fraction of copies with a tenth of their values inverted that are restored exactly.</source>
        <translation>La fracción de las copias con una décima parte de sus valores invertidos que se recuperan exactamente.</translation>
    </message>
    <message>
        <source>The fraction of hidden neurons that is switched off at random for each training sample.</source>
        <translation>La fracción de neuronas ocultas que se apaga al azar con cada muestra de entrenamiento.</translation>
    </message>
    <message>
        <source>The fraction of rows that are in no cluster.</source>
        <translation>La fracción de filas que no están en ningún grupo.</translation>
    </message>
    <message>
        <source>The fraction of rows that are of their cluster&apos;s commonest class.</source>
        <translation>La fracción de filas que son de la clase más frecuente de su grupo.</translation>
    </message>
    <message>
        <source>The fraction of rows that are right when each class is paired with one cluster.</source>
        <translation>La fracción de filas correctas cuando cada clase se empareja con un grupo.</translation>
    </message>
    <message>
        <source>The fraction of rows whose class is predicted correctly.</source>
        <translation>La fracción de filas cuya clase se predice bien.</translation>
    </message>
    <message>
        <source>The fraction of rows whose two best neurons are not neighbours.</source>
        <translation>La fracción de filas cuyas dos mejores neuronas no son vecinas.</translation>
    </message>
    <message>
        <source>The fraction of stored patterns that an update leaves unchanged.</source>
        <translation>La fracción de los patrones guardados que no cambian al actualizar la red.</translation>
    </message>
    <message>
        <source>The fraction of the data&apos;s spread that the clusters&apos; centres keep.</source>
        <translation>La fracción de la dispersión de los datos que conservan los centros de los grupos.</translation>
    </message>
    <message>
        <source>The fraction of the data&apos;s spread that the neurons keep, before they are clustered.</source>
        <translation>La fracción de la dispersión de los datos que conservan las neuronas, antes de agruparlas.</translation>
    </message>
    <message>
        <source>The fraction of the output layer&apos;s inputs that is switched off at random during training.</source>
        <translation>La fracción de las entradas de la capa de salida que se apaga al azar durante el entrenamiento.</translation>
    </message>
    <message>
        <source>The fraction of the previous step that is added to each new one.</source>
        <translation>La fracción del paso anterior que se suma a cada paso nuevo.</translation>
    </message>
    <message>
        <source>The fraction of the target&apos;s variance that is predicted on the training rows.</source>
        <translation>La fracción de la varianza del objetivo que se predice en las filas de entrenamiento.</translation>
    </message>
    <message>
        <source>The fraction of the target&apos;s variance that is predicted on the validation rows.</source>
        <translation>La fracción de la varianza del objetivo que se predice en las filas de validación.</translation>
    </message>
    <message>
        <source>The fraction of the target&apos;s variance that is predicted.</source>
        <translation>La fracción de la varianza del objetivo que se predice.</translation>
    </message>
    <message>
        <source>The fraction of training rows whose class is predicted correctly.</source>
        <translation>La fracción de filas de entrenamiento cuya clase se predice bien.</translation>
    </message>
    <message>
        <source>The fraction of validation rows whose class is predicted correctly.</source>
        <translation>La fracción de filas de validación cuya clase se predice bien.</translation>
    </message>
    <message>
        <source>The hidden layer reads its own previous outputs, and so remembers the series.</source>
        <translation>La capa oculta lee sus propias salidas anteriores, y así recuerda la serie.</translation>
    </message>
    <message>
        <source>The index {index} exceeds the size {size}.</source>
        <translation>El índice {index} supera el tamaño {size}.</translation>
    </message>
    <message>
        <source>The input delay states must have {n} time steps of each sequence.</source>
        <translation>Los estados de retardo de las entradas deben tener {n} pasos de tiempo de cada secuencia.</translation>
    </message>
    <message>
        <source>The input ranges must have one row per input: its minimum and its maximum.</source>
        <translation>Los rangos de entrada deben tener una fila por entrada: su mínimo y su máximo.</translation>
    </message>
    <message>
        <source>The inputs have {given} rows, and the network takes {expected}. Each sample is a column.</source>
        <translation>Las entradas tienen {given} filas y la red recibe {expected}. Cada muestra es una columna.</translation>
    </message>
    <message>
        <source>The inputs have {inputs} samples and the targets {targets}. Each sample is a column, and both must be matrices or both sequences.</source>
        <translation>Las entradas tienen {inputs} muestras y los objetivos, {targets}. Cada muestra es una columna, y ambos deben ser matrices o ambos secuencias.</translation>
    </message>
    <message>
        <source>The lab leaves no network with weights, so {path} has none from it.</source>
        <translation>La práctica no deja ninguna red con pesos, así que {path} no recibe ninguna.</translation>
    </message>
    <message>
        <source>The lab&apos;s figures</source>
        <translation>Figuras de la práctica</translation>
    </message>
    <message>
        <source>The latest rows are held out.</source>
        <translation>Se reservan las filas más recientes.</translation>
    </message>
    <message>
        <source>The latest rows; one series per “{name}”</source>
        <translation>Las más recientes; una serie por «{name}»</translation>
    </message>
    <message>
        <source>The layer delay states must be a cell with one row per layer.</source>
        <translation>Los estados de retardo de las capas deben ser una celda con una fila por capa.</translation>
    </message>
    <message>
        <source>The log files are in {path}.</source>
        <translation>Los archivos de registro están en {path}.</translation>
    </message>
    <message>
        <source>The loop is over the limit of {n} steps.</source>
        <translation>El bucle supera el límite de {n} pasos.</translation>
    </message>
    <message>
        <source>The loop never ends, because nothing in it changes its condition.</source>
        <translation>El bucle no termina nunca, porque nada en él cambia su condición.</translation>
    </message>
    <message>
        <source>The loop prints more than the limit of {n} characters. End its statements with “;”.</source>
        <translation>El bucle imprime más del límite de {n} caracteres. Termina sus instrucciones con «;».</translation>
    </message>
    <message>
        <source>The manual has no page “{name}”.</source>
        <translation>El manual no tiene la página «{name}».</translation>
    </message>
    <message>
        <source>The map has not been clustered.</source>
        <translation>El mapa no se ha agrupado.</translation>
    </message>
    <message>
        <source>The map has not been clustered. Run workbench clusters PROJECT --clusters auto.</source>
        <translation>El mapa no se ha agrupado. Ejecuta workbench clusters PROJECT --clusters auto.</translation>
    </message>
    <message>
        <source>The matrix is singular, or the system has many solutions. Use pinv.</source>
        <translation>La matriz es singular, o el sistema tiene muchas soluciones. Usa pinv.</translation>
    </message>
    <message>
        <source>The matrix joins parts of {few} and {many} values. Check for a lost number, and end a line that continues with “...”.</source>
        <translation>La matriz une partes de {few} y {many} valores. Mira si falta algún número, y termina con «...» las líneas que continúan.</translation>
    </message>
    <message>
        <source>The matrix must have no NaN or Inf.</source>
        <translation>La matriz no puede tener NaN ni Inf.</translation>
    </message>
    <message>
        <source>The mean absolute error on the training rows, in the target&apos;s units.</source>
        <translation>El error absoluto medio en las filas de entrenamiento, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The mean absolute error on the validation rows, in the target&apos;s units.</source>
        <translation>El error absoluto medio en las filas de validación, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The mean absolute error, in the target&apos;s units.</source>
        <translation>El error absoluto medio, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The mean of predicted − actual on the training rows, in the target&apos;s units.</source>
        <translation>La media de predicho − real en las filas de entrenamiento, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The mean of predicted − actual on the validation rows, in the target&apos;s units.</source>
        <translation>La media de predicho − real en las filas de validación, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The mean of predicted − actual, in the target&apos;s units.</source>
        <translation>La media de predicho − real, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The method that changes the weights to lower the loss.</source>
        <translation>El método que cambia los pesos para reducir la pérdida.</translation>
    </message>
    <message>
        <source>The most important</source>
        <translation>Las más importantes</translation>
    </message>
    <message>
        <source>The most that a weight may change in one epoch.</source>
        <translation>Lo máximo que puede cambiar un peso en una época.</translation>
    </message>
    <message>
        <source>The most times that each neuron is updated. Recall ends sooner when nothing changes.</source>
        <translation>Cuántas veces se actualiza cada neurona como máximo. La recuperación termina antes si nada cambia.</translation>
    </message>
    <message>
        <source>The name of a predictor must end in one of {suffixes}.</source>
        <translation>El nombre de un predictor debe acabar en una de estas extensiones: {suffixes}.</translation>
    </message>
    <message>
        <source>The name of the colour bar.</source>
        <translation>El nombre de la barra de color.</translation>
    </message>
    <message>
        <source>The name of the horizontal axis.</source>
        <translation>El nombre del eje horizontal.</translation>
    </message>
    <message>
        <source>The name of the vertical axis.</source>
        <translation>El nombre del eje vertical.</translation>
    </message>
    <message>
        <source>The name of {path} must end in one of {suffixes}.</source>
        <translation>El nombre de {path} debe terminar en una de estas extensiones: {suffixes}.</translation>
    </message>
    <message>
        <source>The network has no column names, so its columns are taken in order: {names}.</source>
        <translation>La red no tiene nombres de columna, así que sus columnas se toman por orden: {names}.</translation>
    </message>
    <message>
        <source>The network has no weights yet. Call train or configure first.</source>
        <translation>La red aún no tiene pesos. Llama antes a train o a configure.</translation>
    </message>
    <message>
        <source>The network has {n} weights and biases, not {given}.</source>
        <translation>La red tiene {n} pesos y sesgos, no {given}.</translation>
    </message>
    <message>
        <source>The newer file has {value} in a cell that a step overwrites: {step}.</source>
        <translation>El archivo nuevo tiene {value} en una celda que un paso sobrescribe: {step}.</translation>
    </message>
    <message>
        <source>The number of decimals must be one integer from -15 to 15.</source>
        <translation>El número de decimales debe ser un único entero entre -15 y 15.</translation>
    </message>
    <message>
        <source>The number of neurons that represent the data.</source>
        <translation>El número de neuronas que representan los datos.</translation>
    </message>
    <message>
        <source>The number of steps must be a whole number from 1 to {most}, not “{value}”.</source>
        <translation>El número de pasos debe ser un entero de 1 a {most}, no «{value}».</translation>
    </message>
    <message>
        <source>The operation is over the limit of {n} multiplications.</source>
        <translation>La operación supera el límite de {n} multiplicaciones.</translation>
    </message>
    <message>
        <source>The option “{option}” no longer has the choice “{choice}”.</source>
        <translation>La opción «{option}» ya no tiene el valor «{choice}».</translation>
    </message>
    <message>
        <source>The other weights are fixed.</source>
        <translation>Los demás pesos están fijos.</translation>
    </message>
    <message>
        <source>The output and its error</source>
        <translation>La salida y su error</translation>
    </message>
    <message>
        <source>The p-values of the columns that made the clusters are only descriptive.</source>
        <translation>Los valores p de las columnas que formaron los grupos son solo descriptivos.</translation>
    </message>
    <message>
        <source>The patterns are too many or too alike for Hebb&apos;s rule. Unstable patterns: {unstable} of {n}.</source>
        <translation>Los patrones son demasiados o demasiado parecidos para la regla de Hebb. Patrones inestables: {unstable} de {n}.</translation>
    </message>
    <message>
        <source>The patterns of newhop must have only the values −1 and 1.</source>
        <translation>Los patrones de newhop solo pueden tener los valores −1 y 1.</translation>
    </message>
    <message>
        <source>The penalty λ is estimated again in each epoch, from the effective number of parameters.</source>
        <translation>La penalización λ se estima de nuevo en cada época, a partir del número efectivo de parámetros.</translation>
    </message>
    <message>
        <source>The perceptron rule: if a neuron&apos;s output is wrong, the sample p is added to its weights or subtracted from them. If it is right, nothing changes.</source>
        <translation>La regla del perceptrón: si la salida de una neurona es incorrecta, la muestra p se suma a sus pesos o se resta de ellos. Si es correcta, nada cambia.</translation>
    </message>
    <message>
        <source>The plot shows only the first two of the three inputs.</source>
        <translation>El gráfico solo muestra las dos primeras de las tres entradas.</translation>
    </message>
    <message>
        <source>The predictions are under Results, as “{name}”.</source>
        <translation>Las predicciones están en Resultados, como «{name}».</translation>
    </message>
    <message>
        <source>The project has no saved figures or tables. Export one with --save.</source>
        <translation>El proyecto no tiene figuras ni tablas guardadas. Exporta una con --save.</translation>
    </message>
    <message>
        <source>The project holds no data.</source>
        <translation>El proyecto no contiene datos.</translation>
    </message>
    <message>
        <source>The project&apos;s networks and data are variables here, under their names. For example:</source>
        <translation>Aquí las redes y los datos del proyecto son variables, con sus nombres. Por ejemplo:</translation>
    </message>
    <message>
        <source>The result is complex, and complex numbers are not supported.</source>
        <translation>El resultado es complejo, y no se admiten números complejos.</translation>
    </message>
    <message>
        <source>The result is over the limit of {n} elements.</source>
        <translation>El resultado supera el límite de {n} elementos.</translation>
    </message>
    <message>
        <source>The right side gives fewer values than the left side takes.</source>
        <translation>El lado derecho da menos valores de los que recibe el izquierdo.</translation>
    </message>
    <message>
        <source>The rows formed a lookup table, so the spread was set to reproduce their targets.</source>
        <translation>Las filas formaban una tabla de consulta, así que la anchura se fijó para reproducir sus objetivos.</translation>
    </message>
    <message>
        <source>The rows were ordered by {names}, with a time step of {step}.</source>
        <translation>Las filas se ordenaron por {names}, con un paso de tiempo de {step}.</translation>
    </message>
    <message>
        <source>The rows were ordered by {names}; their times were irregular, so delays count observations.</source>
        <translation>Las filas se ordenaron por {names}; sus tiempos eran irregulares, por lo que los retardos cuentan observaciones.</translation>
    </message>
    <message>
        <source>The rows were sorted by {name}, in ascending order.</source>
        <translation>Las filas se ordenaron por {name}, de menor a mayor.</translation>
    </message>
    <message>
        <source>The rows were sorted by {name}, in descending order.</source>
        <translation>Las filas se ordenaron por {name}, de mayor a menor.</translation>
    </message>
    <message>
        <source>The rows were taken as consecutive time steps.</source>
        <translation>Las filas se tomaron como pasos de tiempo consecutivos.</translation>
    </message>
    <message>
        <source>The sequence must be longer than the delays, which span {n} steps.</source>
        <translation>La secuencia debe ser más larga que los retardos, que abarcan {n} pasos.</translation>
    </message>
    <message>
        <source>The sets in “{name}” are not in time order. In a time series, the training rows must come first, then the validation rows, then the test rows.</source>
        <translation>Los conjuntos de «{name}» no siguen el orden del tiempo. En una serie temporal van primero las filas de entrenamiento, luego las de validación y por último las de prueba.</translation>
    </message>
    <message>
        <source>The sizes {left} and {right} do not agree.</source>
        <translation>Los tamaños {left} y {right} no concuerdan.</translation>
    </message>
    <message>
        <source>The spread was selected by leave-one-out cross-validation on the training rows, with duplicate rows left out together.</source>
        <translation>La anchura se eligió por validación cruzada dejando una fuera, sobre las filas de entrenamiento y apartando juntas las filas duplicadas.</translation>
    </message>
    <message>
        <source>The square root was taken of {names}.</source>
        <translation>Se tomó la raíz cuadrada de {names}.</translation>
    </message>
    <message>
        <source>The stability of this method is measured for up to {n} rows.</source>
        <translation>La estabilidad de este método se mide con {n} filas como máximo.</translation>
    </message>
    <message>
        <source>The step length α follows from the curvature along the direction d.</source>
        <translation>La longitud del paso α se obtiene de la curvatura a lo largo de la dirección d.</translation>
    </message>
    <message>
        <source>The steps at which each layer reads the previous one. 0 is the present step.</source>
        <translation>Los pasos en los que cada capa lee la anterior. 0 es el paso actual.</translation>
    </message>
    <message>
        <source>The subscript must select exactly one value.</source>
        <translation>El subíndice debe seleccionar un único valor.</translation>
    </message>
    <message>
        <source>The targets have {given} rows, and the network has {expected} outputs. Each sample is a column.</source>
        <translation>Los objetivos tienen {given} filas y la red tiene {expected} salidas. Cada muestra es una columna.</translation>
    </message>
    <message>
        <source>The text above the panel.</source>
        <translation>El texto que va sobre el panel.</translation>
    </message>
    <message>
        <source>The text is over the limit of {n} statements.</source>
        <translation>El texto supera el límite de {n} instrucciones.</translation>
    </message>
    <message>
        <source>The times in {names} are irregular, so a delay counts rows, typically {step} apart.</source>
        <translation>Los tiempos de {names} son irregulares, así que un retardo cuenta filas, que suelen distar {step}.</translation>
    </message>
    <message>
        <source>The transform must be one of {names}.</source>
        <translation>La transformación debe ser una de estas: {names}.</translation>
    </message>
    <message>
        <source>The two values of “{name}” are not linearly separable.</source>
        <translation>Los dos valores de «{name}» no son linealmente separables.</translation>
    </message>
    <message>
        <source>The typeface of every text.</source>
        <translation>El tipo de letra de todos los textos.</translation>
    </message>
    <message>
        <source>The unit step gives 0 or 1, and the symmetric step −1 or 1. A net input of 0 gives 1.</source>
        <translation>El escalón da 0 o 1, y el escalón simétrico, −1 o 1. Una entrada neta de 0 da 1.</translation>
    </message>
    <message>
        <source>The update, from all the samples</source>
        <translation>La actualización, con todas las muestras</translation>
    </message>
    <message>
        <source>The values are too large to compute distances. Scale the inputs.</source>
        <translation>Los valores son demasiado grandes para calcular distancias. Escala las entradas.</translation>
    </message>
    <message>
        <source>The values of {names} are not times.</source>
        <translation>Los valores de {names} no son tiempos.</translation>
    </message>
    <message>
        <source>The variable {name} was computed as {formula}.</source>
        <translation>La variable {name} se calculó como {formula}.</translation>
    </message>
    <message>
        <source>The view has no option “{name}”.</source>
        <translation>La vista no tiene la opción «{name}».</translation>
    </message>
    <message>
        <source>The weights are zero. Drag to draw a line.</source>
        <translation>Los pesos son cero. Arrastra para trazar una recta.</translation>
    </message>
    <message>
        <source>The weights diverged. Lower the learning rate.</source>
        <translation>Los pesos han divergido. Baja el factor de aprendizaje.</translation>
    </message>
    <message>
        <source>The x and y values of a plot must have the same length.</source>
        <translation>Los valores x e y de una gráfica deben tener la misma longitud.</translation>
    </message>
    <message>
        <source>The {n} classes that vary most, of {total}</source>
        <translation>Las {n} clases que más varían, de {total}</translation>
    </message>
    <message>
        <source>The {n} largest clusters.</source>
        <translation>Los {n} grupos más grandes.</translation>
    </message>
    <message>
        <source>The {n} sites with the most rows.</source>
        <translation>Los {n} puntos de muestreo con más filas.</translation>
    </message>
    <message>
        <source>There are more titles or labels than panels ({n}).</source>
        <translation>Hay más títulos o rótulos que paneles ({n}).</translation>
    </message>
    <message>
        <source>There are more transfer functions than the {n} layers.</source>
        <translation>Hay más funciones de transferencia que las {n} capas.</translation>
    </message>
    <message>
        <source>There are no samples.</source>
        <translation>No hay muestras.</translation>
    </message>
    <message>
        <source>There are too few distinct rows to compare numbers of clusters.</source>
        <translation>Hay muy pocas filas distintas para comparar números de grupos.</translation>
    </message>
    <message>
        <source>There are too few distinct rows to resample.</source>
        <translation>Hay muy pocas filas distintas para remuestrear.</translation>
    </message>
    <message>
        <source>There are too many changes of cluster to draw the paths.</source>
        <translation>Hay demasiados cambios de grupo para dibujar las trayectorias.</translation>
    </message>
    <message>
        <source>There is no cluster “{name}”. The clusters are {names}.</source>
        <translation>No existe el grupo «{name}». Los grupos son {names}.</translation>
    </message>
    <message>
        <source>There is no column “{name}”. Did you mean {names}?</source>
        <translation>No existe la columna «{name}». ¿Querías decir {names}?</translation>
    </message>
    <message>
        <source>There is no column “{name}”. Write text in quotes, as in &apos;north&apos;.</source>
        <translation>No existe la columna «{name}». Escribe el texto entre comillas, como en &apos;norte&apos;.</translation>
    </message>
    <message>
        <source>There is no field “{name}”.</source>
        <translation>No existe el campo «{name}».</translation>
    </message>
    <message>
        <source>There is no file “{name}” beside the script. No other file can be loaded.</source>
        <translation>No hay ningún archivo «{name}» junto al script. No se puede cargar ningún otro archivo.</translation>
    </message>
    <message>
        <source>There is no function “{name}”.</source>
        <translation>No existe la función «{name}».</translation>
    </message>
    <message>
        <source>These changes during training were not repeated: {changes}.</source>
        <translation>No se han repetido estos cambios hechos durante el entrenamiento: {changes}.</translation>
    </message>
    <message>
        <source>These deleted rows were not found in the newer file: {rows}.</source>
        <translation>Estas filas eliminadas no se han encontrado en el archivo nuevo: {rows}.</translation>
    </message>
    <message>
        <source>These lines were not run: {lines}.</source>
        <translation>Estas líneas no se han ejecutado: {lines}.</translation>
    </message>
    <message>
        <source>These results are from the earlier data, and are marked as stale: {names}.</source>
        <translation>Estos resultados son de los datos anteriores, y quedan marcados como obsoletos: {names}.</translation>
    </message>
    <message>
        <source>These rows replace the present ones. The steps are replayed, and the networks trained again.</source>
        <translation>Estas filas sustituyen a las actuales. Se repiten los pasos y las redes se entrenan de nuevo.</translation>
    </message>
    <message>
        <source>These variables have classes that are not supported: {names}.</source>
        <translation>Estas variables son de clases que no se admiten: {names}.</translation>
    </message>
    <message>
        <source>They include the rows that the network was trained on.</source>
        <translation>Incluyen las filas con las que se entrenó la red.</translation>
    </message>
    <message>
        <source>This epoch&apos;s step is discarded, so the weights do not change.</source>
        <translation>El paso de esta época se descarta, así que los pesos no cambian.</translation>
    </message>
    <message>
        <source>This is a Matlab lab. Run it, or import only its data.</source>
        <translation>Esto es una práctica de Matlab. Ejecútala o importa solo sus datos.</translation>
    </message>
    <message>
        <source>This may take about {duration}, if training runs all its epochs.</source>
        <translation>Esto puede tardar alrededor de {duration}, si el entrenamiento completa todas sus épocas.</translation>
    </message>
    <message>
        <source>This may take about {duration}.</source>
        <translation>Esto puede tardar alrededor de {duration}.</translation>
    </message>
    <message>
        <source>This needs a network that predicts a target from a table&apos;s columns.</source>
        <translation>Hace falta una red que prediga un objetivo a partir de las columnas de una tabla.</translation>
    </message>
    <message>
        <source>This needs at least two validation rows, or two training rows.</source>
        <translation>Hacen falta al menos dos filas de validación, o dos de entrenamiento.</translation>
    </message>
    <message>
        <source>This network has no data. Give the series to continue with --history.</source>
        <translation>Esta red no tiene datos. Indica con --history la serie que debe continuar.</translation>
    </message>
    <message>
        <source>This network is too large for a workbook. Export the Python predictor instead.</source>
        <translation>Esta red es demasiado grande para un libro de Excel. Exporta el predictor de Python.</translation>
    </message>
    <message>
        <source>This network needs targets.</source>
        <translation>Esta red necesita objetivos.</translation>
    </message>
    <message>
        <source>This network reads only its own outputs, so it has no input to vary.</source>
        <translation>Esta red solo lee sus propias salidas, así que no tiene ninguna entrada que variar.</translation>
    </message>
    <message>
        <source>This page is only available in English.</source>
        <translation>Esta página solo está disponible en inglés.</translation>
    </message>
    <message>
        <source>This program uses Qt and PySide6, © The Qt Company and others, under the GNU Lesser General Public License, version 3 (gnu.org/licenses/lgpl-3.0). They are separate, unmodified libraries, which you may replace with your own builds. Their source code is at download.qt.io.</source>
        <translation>Este programa usa Qt y PySide6, © The Qt Company y otros, bajo la Licencia Pública General Reducida de GNU (LGPL), versión 3 (gnu.org/licenses/lgpl-3.0). Son bibliotecas independientes y sin modificar, que puedes sustituir por las que tú compiles. Su código fuente está en download.qt.io.</translation>
    </message>
    <message>
        <source>This result is stale: it was computed before the data was refreshed.</source>
        <translation>Este resultado está obsoleto: se calculó antes de actualizar los datos.</translation>
    </message>
    <message>
        <source>This series has no rows in the selected set.</source>
        <translation>Esta serie no tiene filas en el conjunto elegido.</translation>
    </message>
    <message>
        <source>This series has no training rows.</source>
        <translation>Esta serie no tiene filas de entrenamiento.</translation>
    </message>
    <message>
        <source>This step would no longer apply: {step}. {reason}</source>
        <translation>Este paso ya no se podría aplicar: {step}. {reason}</translation>
    </message>
    <message>
        <source>This view is limited to {n} inputs. Export the importance as a table instead.</source>
        <translation>Esta vista admite {n} entradas como máximo. Exporta la importancia como tabla.</translation>
    </message>
    <message>
        <source>This “{keyword}” has no “end”.</source>
        <translation>A este «{keyword}» le falta su «end».</translation>
    </message>
    <message>
        <source>Threshold neurons correct each mistake until a straight line separates the classes.</source>
        <translation>Neuronas de umbral corrigen cada fallo hasta que una recta separa las clases.</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>Tiempo</translation>
    </message>
    <message>
        <source>Time (s)</source>
        <translation>Tiempo (s)</translation>
    </message>
    <message>
        <source>Time delay</source>
        <translation>Red con retardos</translation>
    </message>
    <message>
        <source>Time is taken from {names}, and one step is {step}.</source>
        <translation>El tiempo se toma de {names}, y un paso es {step}.</translation>
    </message>
    <message>
        <source>Time limit (s)</source>
        <translation>Tiempo máximo (s)</translation>
    </message>
    <message>
        <source>Time limit reached</source>
        <translation>Tiempo agotado</translation>
    </message>
    <message>
        <source>Time series</source>
        <translation>Series temporales</translation>
    </message>
    <message>
        <source>Time step</source>
        <translation>Paso de tiempo</translation>
    </message>
    <message>
        <source>Train for one epoch to see the filter adapt.</source>
        <translation>Entrena una época para ver cómo se adapta el filtro.</translation>
    </message>
    <message>
        <source>Train from this many random starts, and keep the one with the lowest validation loss, or the lowest training loss if there are no validation rows.</source>
        <translation>Entrena desde este número de inicios aleatorios y conserva el de menor pérdida de validación, o de entrenamiento si no hay filas de validación.</translation>
    </message>
    <message>
        <source>Train the network to see the state of its training.</source>
        <translation>Entrena la red para ver el estado de su entrenamiento.</translation>
    </message>
    <message>
        <source>Train the networks to compare their curves.</source>
        <translation>Entrena las redes para comparar sus curvas.</translation>
    </message>
    <message>
        <source>Trained again: {names}.</source>
        <translation>Redes entrenadas de nuevo: {names}.</translation>
    </message>
    <message>
        <source>Training MAE</source>
        <translation>MAE de entrenamiento</translation>
    </message>
    <message>
        <source>Training R</source>
        <translation>R de entrenamiento</translation>
    </message>
    <message>
        <source>Training bias</source>
        <translation>Sesgo de entrenamiento</translation>
    </message>
    <message>
        <source>Training is stuck in a local minimum: another random start reaches a much lower error.</source>
        <translation>El entrenamiento se ha atascado en un mínimo local: otro inicio aleatorio alcanza un error mucho menor.</translation>
    </message>
    <message>
        <source>Training minimises the squared error, not “{name}”.</source>
        <translation>El entrenamiento minimiza el error cuadrático, no «{name}».</translation>
    </message>
    <message>
        <source>Training rows during epoch {n}</source>
        <translation>Filas de entrenamiento durante la época {n}</translation>
    </message>
    <message>
        <source>Training rows: {n} (no validation set)</source>
        <translation>Filas de entrenamiento: {n} (sin validación)</translation>
    </message>
    <message>
        <source>Training state</source>
        <translation>Estado del entrenamiento</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because it reached the time limit.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque se agotó el tiempo.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because more epochs would change nothing.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque más épocas no cambiarían nada.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because no step lowered the loss before μ exceeded its maximum.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque ningún paso redujo la pérdida antes de que μ superara su máximo.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because no step lowered the loss.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque ningún paso redujo la pérdida.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because the gradient reached its minimum.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque el gradiente alcanzó su mínimo.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because the loss reached the goal.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque la pérdida alcanzó el error deseado.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, because the validation loss no longer fell.</source>
        <translation>El entrenamiento se detuvo en la época {n} porque la pérdida de validación dejó de bajar.</translation>
    </message>
    <message>
        <source>Training stopped at epoch {n}, the last one scheduled.</source>
        <translation>El entrenamiento se detuvo en la época {n}, la última prevista.</translation>
    </message>
    <message>
        <source>Trajectories</source>
        <translation>Trayectorias</translation>
    </message>
    <message>
        <source>Transform</source>
        <translation>Transformación</translation>
    </message>
    <message>
        <source>Transform columns</source>
        <translation>Transformar columnas</translation>
    </message>
    <message>
        <source>Transform columns…</source>
        <translation>Transformar columnas…</translation>
    </message>
    <message>
        <source>Try several starts</source>
        <translation>Probar varios inicios</translation>
    </message>
    <message>
        <source>Type a Matlab command, or paste a whole lab</source>
        <translation>Escribe un comando de Matlab o pega una práctica entera</translation>
    </message>
    <message>
        <source>Type or paste here</source>
        <translation>Escribe o pega aquí</translation>
    </message>
    <message>
        <source>Type the values, or draw them as a bitmap of rows × columns</source>
        <translation>Escribe los valores, o dibújalos como un mapa de bits de filas × columnas</translation>
    </message>
    <message>
        <source>Typed values</source>
        <translation>Valores escritos</translation>
    </message>
    <message>
        <source>Under each box is its n.</source>
        <translation>Bajo cada caja figura su n.</translation>
    </message>
    <message>
        <source>Undo reverses the whole refresh.</source>
        <translation>Deshacer revierte toda la actualización.</translation>
    </message>
    <message>
        <source>Unusual rows (CSV)</source>
        <translation>Filas anómalas (CSV)</translation>
    </message>
    <message>
        <source>Update</source>
        <translation>Actualización</translation>
    </message>
    <message>
        <source>Use ADALINE</source>
        <translation>Usar ADALINE</translation>
    </message>
    <message>
        <source>Use ismissing(x) to test for a missing value.</source>
        <translation>Usa ismissing(x) para comprobar si falta un valor.</translation>
    </message>
    <message>
        <source>Use subplot(rows, columns, index), with up to {n} plots.</source>
        <translation>Usa subplot(filas, columnas, índice), con {n} gráficas como máximo.</translation>
    </message>
    <message>
        <source>Use the faster settings</source>
        <translation>Usar los ajustes más rápidos</translation>
    </message>
    <message>
        <source>Use the pseudo-inverse</source>
        <translation>Usar la pseudoinversa</translation>
    </message>
    <message>
        <source>Use {n} folds</source>
        <translation>Usar {n} pliegues</translation>
    </message>
    <message>
        <source>Validation MAE</source>
        <translation>MAE de validación</translation>
    </message>
    <message>
        <source>Validation R</source>
        <translation>R de validación</translation>
    </message>
    <message>
        <source>Validation and test samples must be a struct with the fields P and T.</source>
        <translation>Las muestras de validación y de prueba deben ser una estructura con los campos P y T.</translation>
    </message>
    <message>
        <source>Validation bias</source>
        <translation>Sesgo de validación</translation>
    </message>
    <message>
        <source>Validation error (%)</source>
        <translation>Error de validación (%)</translation>
    </message>
    <message>
        <source>Validation failures</source>
        <translation>Fallos de validación</translation>
    </message>
    <message>
        <source>Validation rows: {n}</source>
        <translation>Filas de validación: {n}</translation>
    </message>
    <message>
        <source>Validation stop</source>
        <translation>Parada temprana</translation>
    </message>
    <message>
        <source>Values inverted: {n}</source>
        <translation>Valores invertidos: {n}</translation>
    </message>
    <message>
        <source>Variables</source>
        <translation>Variables</translation>
    </message>
    <message>
        <source>Vowels</source>
        <translation>Vocales</translation>
    </message>
    <message>
        <source>Warning: {message}</source>
        <translation>Aviso: {message}</translation>
    </message>
    <message>
        <source>Water tank</source>
        <translation>Depósito de agua</translation>
    </message>
    <message>
        <source>With --split none, no fraction of the rows is held out.</source>
        <translation>Con --split none no se reserva ninguna proporción de las filas.</translation>
    </message>
    <message>
        <source>With feedback delays, the output function must cover the targets. Choose linear.</source>
        <translation>Con retardos de realimentación, la función de salida debe abarcar los objetivos. Elige la lineal.</translation>
    </message>
    <message>
        <source>With no inputs, the network needs feedback delays.</source>
        <translation>Sin entradas, la red necesita retardos de realimentación.</translation>
    </message>
    <message>
        <source>With {settings}, it would take about {duration}.</source>
        <translation>Con {settings}, tardaría alrededor de {duration}.</translation>
    </message>
    <message>
        <source>Workbook with formulas</source>
        <translation>Libro con fórmulas</translation>
    </message>
    <message>
        <source>Write decimals with a point, as in 0.5.</source>
        <translation>Escribe los decimales con punto, como en 0.5.</translation>
    </message>
    <message>
        <source>Writing the table</source>
        <translation>Escribiendo la tabla</translation>
    </message>
    <message>
        <source>Writing the workbook</source>
        <translation>Escribiendo el libro</translation>
    </message>
    <message>
        <source>Your lessons</source>
        <translation>Tus lecciones</translation>
    </message>
    <message>
        <source>Zoom in</source>
        <translation>Ampliar</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>Reducir</translation>
    </message>
    <message>
        <source>a .wbproj file</source>
        <translation>un archivo .wbproj</translation>
    </message>
    <message>
        <source>a .wbproj file; if it exists, the lab&apos;s networks are added to it</source>
        <translation>un archivo .wbproj; si existe, se le añaden las redes de la práctica</translation>
    </message>
    <message>
        <source>a dataset of the project to show on the network, in views such as new-hits</source>
        <translation>un conjunto de datos del proyecto que mostrar sobre la red, en vistas como new-hits</translation>
    </message>
    <message>
        <source>a table of names and lists of numbers</source>
        <translation>una tabla de nombres y listas de números</translation>
    </message>
    <message>
        <source>adaptive</source>
        <translation>adaptativo</translation>
    </message>
    <message>
        <source>add a column by a formula, such as &apos;ratio=Ca/Mg&apos;</source>
        <translation>añadir una columna con una fórmula, como &apos;cociente=Ca/Mg&apos;</translation>
    </message>
    <message>
        <source>an .m script, or a handout as plain text</source>
        <translation>un guion .m, o un enunciado en texto plano</translation>
    </message>
    <message>
        <source>an unknown future input keeps its last value</source>
        <translation>una entrada futura desconocida conserva su último valor</translation>
    </message>
    <message>
        <source>cascade</source>
        <translation>cascada</translation>
    </message>
    <message>
        <source>centre {n}</source>
        <translation>centro {n}</translation>
    </message>
    <message>
        <source>compiling</source>
        <translation>compilando</translation>
    </message>
    <message>
        <source>consecutive steps</source>
        <translation>pasos consecutivos</translation>
    </message>
    <message>
        <source>contribution</source>
        <translation>aporte</translation>
    </message>
    <message>
        <source>delete rows by their IDs or, if they have none, their numbers from 1</source>
        <translation>eliminar filas por su identificador o, si no lo tienen, por su número desde 1</translation>
    </message>
    <message>
        <source>distributed_delay</source>
        <translation>retardos_distribuidos</translation>
    </message>
    <message>
        <source>draw a dataset or a result of the project, not a network</source>
        <translation>dibujar unos datos o un resultado del proyecto, no una red</translation>
    </message>
    <message>
        <source>energy</source>
        <translation>energía</translation>
    </message>
    <message>
        <source>exit with status 2 if any statement fails</source>
        <translation>termina con el código 2 si falla alguna instrucción</translation>
    </message>
    <message>
        <source>expected → result</source>
        <translation>esperado → resultado</translation>
    </message>
    <message>
        <source>how many time steps to forecast</source>
        <translation>cuántos pasos se pronostican</translation>
    </message>
    <message>
        <source>if empty: {value}</source>
        <translation>si está vacía: {value}</translation>
    </message>
    <message>
        <source>importance</source>
        <translation>importancia</translation>
    </message>
    <message>
        <source>inflow (m³/h)</source>
        <translation>caudal (m³/h)</translation>
    </message>
    <message>
        <source>inputs held</source>
        <translation>entradas fijas</translation>
    </message>
    <message>
        <source>keep the rows that meet a condition, such as &apos;depth &gt; 20&apos;</source>
        <translation>conservar las filas que cumplen una condición, como &apos;profundidad &gt; 20&apos;</translation>
    </message>
    <message>
        <source>layer {i}, neuron {j}</source>
        <translation>capa {i}, neurona {j}</translation>
    </message>
    <message>
        <source>layer_recurrent</source>
        <translation>capas_recurrentes</translation>
    </message>
    <message>
        <source>length</source>
        <translation>longitud</translation>
    </message>
    <message>
        <source>letter</source>
        <translation>letra</translation>
    </message>
    <message>
        <source>level (m)</source>
        <translation>nivel (m)</translation>
    </message>
    <message>
        <source>lower energy</source>
        <translation>menor energía</translation>
    </message>
    <message>
        <source>measure</source>
        <translation>medida</translation>
    </message>
    <message>
        <source>missing</source>
        <translation>ausentes</translation>
    </message>
    <message>
        <source>narx_closed</source>
        <translation>narx_cerrada</translation>
    </message>
    <message>
        <source>no value</source>
        <translation>un valor ausente</translation>
    </message>
    <message>
        <source>one per row</source>
        <translation>una por fila</translation>
    </message>
    <message>
        <source>output</source>
        <translation>salida</translation>
    </message>
    <message>
        <source>output {name}</source>
        <translation>salida {name}</translation>
    </message>
    <message>
        <source>p holds the values at each delay, in the order of the delays.</source>
        <translation>p contiene los valores en cada retardo, en el orden de los retardos.</translation>
    </message>
    <message>
        <source>pattern</source>
        <translation>patrón</translation>
    </message>
    <message>
        <source>perceptron</source>
        <translation>perceptrón</translation>
    </message>
    <message>
        <source>plotchar takes the 35 pixels of a letter of 7 rows and 5 columns.</source>
        <translation>plotchar recibe los 35 píxeles de una letra de 7 filas y 5 columnas.</translation>
    </message>
    <message>
        <source>plotpc takes weights of one or two inputs, and one bias for each neuron.</source>
        <translation>plotpc recibe pesos de una o dos entradas y un sesgo por neurona.</translation>
    </message>
    <message>
        <source>plotsom takes the weights and the distances between the neurons.</source>
        <translation>plotsom recibe los pesos y las distancias entre las neuronas.</translation>
    </message>
    <message>
        <source>preparation (each may be repeated; applied in the order given)</source>
        <translation>preparación (cada opción se puede repetir; se aplican en el orden dado)</translation>
    </message>
    <message>
        <source>preparets takes sequences. Convert matrices with con2seq or tonndata.</source>
        <translation>preparets recibe secuencias. Convierte las matrices con con2seq o tonndata.</translation>
    </message>
    <message>
        <source>recalled {name}</source>
        <translation>{name} recuperado</translation>
    </message>
    <message>
        <source>recorded inputs</source>
        <translation>entradas reales</translation>
    </message>
    <message>
        <source>recurrent</source>
        <translation>recurrente</translation>
    </message>
    <message>
        <source>repeats</source>
        <translation>repeticiones</translation>
    </message>
    <message>
        <source>replace columns as inputs by their transforms: {methods}</source>
        <translation>sustituir columnas de entrada por sus transformadas: {methods}</translation>
    </message>
    <message>
        <source>replace the project&apos;s networks of the same names</source>
        <translation>sustituye las redes del proyecto que tengan el mismo nombre</translation>
    </message>
    <message>
        <source>rows with the same value of this column share a set; in a time series, they are one series</source>
        <translation>las filas con el mismo valor de esta columna van al mismo conjunto; en una serie temporal, forman una serie</translation>
    </message>
    <message>
        <source>score before shuffling</source>
        <translation>puntuación sin barajar</translation>
    </message>
    <message>
        <source>set one cell</source>
        <translation>cambiar el valor de una celda</translation>
    </message>
    <message>
        <source>shift</source>
        <translation>desplazamiento</translation>
    </message>
    <message>
        <source>sort the rows by a column</source>
        <translation>ordenar las filas por una columna</translation>
    </message>
    <message>
        <source>sort the rows by a column, largest first</source>
        <translation>ordenar las filas por una columna, de mayor a menor</translation>
    </message>
    <message>
        <source>spread</source>
        <translation>anchura</translation>
    </message>
    <message>
        <source>spurious</source>
        <translation>espurio</translation>
    </message>
    <message>
        <source>stale</source>
        <translation>obsoleto</translation>
    </message>
    <message>
        <source>start</source>
        <translation>inicio</translation>
    </message>
    <message>
        <source>step</source>
        <translation>paso</translation>
    </message>
    <message>
        <source>the columns that put the rows in time order (default: detected)</source>
        <translation>las columnas que ordenan las filas en el tiempo (por defecto, se detectan)</translation>
    </message>
    <message>
        <source>the fraction of rows for the test set (default: {share})</source>
        <translation>la proporción de filas para el conjunto de prueba (por defecto: {share})</translation>
    </message>
    <message>
        <source>the fraction of rows for validation (default: {share})</source>
        <translation>la proporción de filas para validación (por defecto: {share})</translation>
    </message>
    <message>
        <source>the heading that a column has in the newer file</source>
        <translation>el encabezado que tiene una columna en el archivo más reciente</translation>
    </message>
    <message>
        <source>the inputs at the steps to forecast</source>
        <translation>las entradas de los pasos que se pronostican</translation>
    </message>
    <message>
        <source>the newer table, or folder of images</source>
        <translation>la tabla, o la carpeta de imágenes, más reciente</translation>
    </message>
    <message>
        <source>the seed of the lab&apos;s random numbers (default: 0)</source>
        <translation>la semilla de los números aleatorios de la práctica (por defecto: 0)</translation>
    </message>
    <message>
        <source>the series to continue (default: the network&apos;s own)</source>
        <translation>la serie que se continúa (por defecto, la de la red)</translation>
    </message>
    <message>
        <source>the text that figures and reports show for a column</source>
        <translation>el texto que las figuras y los informes muestran para una columna</translation>
    </message>
    <message>
        <source>time</source>
        <translation>tiempo</translation>
    </message>
    <message>
        <source>time_delay</source>
        <translation>retardos</translation>
    </message>
    <message>
        <source>what marks a missing value, such as -999; several as &apos;a;b&apos;; or none</source>
        <translation>lo que indica un dato ausente, como -999; si son varios, &apos;a;b&apos;; si no hay ninguno, none</translation>
    </message>
    <message>
        <source>which dataset to replace, if the project has several</source>
        <translation>qué datos se sustituyen, si el proyecto tiene varios</translation>
    </message>
    <message>
        <source>write the refreshed project here (default: replace PROJECT, and keep a backup)</source>
        <translation>escribir aquí el proyecto actualizado (por defecto: sustituir PROJECT y guardar una copia de seguridad)</translation>
    </message>
    <message>
        <source>{classes} classes are too many for a probabilistic network of {rows} rows.</source>
        <translation>{classes} clases son demasiadas para una red probabilística de {rows} filas.</translation>
    </message>
    <message>
        <source>{duration} left</source>
        <translation>quedan {duration}</translation>
    </message>
    <message>
        <source>{elapsed} of about {estimate}</source>
        <translation>{elapsed} de {estimate} aprox.</translation>
    </message>
    <message>
        <source>{elapsed} so far</source>
        <translation>{elapsed} hasta ahora</translation>
    </message>
    <message>
        <source>{measure} = {value} (persistence {baseline})</source>
        <translation>{measure} = {value} (persistencia: {baseline})</translation>
    </message>
    <message>
        <source>{method} correlation</source>
        <translation>Correlación de {method}</translation>
    </message>
    <message>
        <source>{names} cannot be derived. {reason}</source>
        <translation>No se puede derivar {names}. {reason}</translation>
    </message>
    <message>
        <source>{name} (earlier values)</source>
        <translation>{name} (valores anteriores)</translation>
    </message>
    <message>
        <source>{name} from {low} to {high}</source>
        <translation>{name} de {low} a {high}</translation>
    </message>
    <message>
        <source>{name} in row {row}</source>
        <translation>{name} en la fila {row}</translation>
    </message>
    <message>
        <source>{name} in row {row} to {value}</source>
        <translation>{name} en la fila {row} a {value}</translation>
    </message>
    <message>
        <source>{name} must be a {size} cell.</source>
        <translation>{name} debe ser una celda de {size}.</translation>
    </message>
    <message>
        <source>{name} must be {expected}, not {given}.</source>
        <translation>{name} debe ser de {expected}, no de {given}.</translation>
    </message>
    <message>
        <source>{name} must hold sample numbers from 1 to {n}.</source>
        <translation>{name} debe contener números de muestra de 1 a {n}.</translation>
    </message>
    <message>
        <source>{name} with noise</source>
        <translation>{name} con ruido</translation>
    </message>
    <message>
        <source>{n} d</source>
        <translation>{n} d</translation>
    </message>
    <message>
        <source>{n} days</source>
        <translation>{n} días</translation>
    </message>
    <message>
        <source>{n} h</source>
        <translation>{n} h</translation>
    </message>
    <message>
        <source>{n} min</source>
        <translation>{n} min</translation>
    </message>
    <message>
        <source>{n} months</source>
        <translation>{n} meses</translation>
    </message>
    <message>
        <source>{n} of {total} rows repeat a time in {names}, as rows {first} and {second} do. A series has one row per time step. Name the column that separates the series (--group-by), or add the time of day.</source>
        <translation>{n} de {total} filas repiten un tiempo en {names}, como las filas {first} y {second}. Una serie tiene una fila por paso de tiempo. Indica la columna que separa las series (--group-by) o añade la hora del día.</translation>
    </message>
    <message>
        <source>{n} s</source>
        <translation>{n} s</translation>
    </message>
    <message>
        <source>{problem} If a column was renamed, add --renamed COL HEADING.</source>
        <translation>{problem} Si una columna ha cambiado de nombre, añade --renamed COL HEADING.</translation>
    </message>
    <message>
        <source>{problem} Use --inputs DATA or --hold-inputs.</source>
        <translation>{problem} Usa --inputs DATA o --hold-inputs.</translation>
    </message>
    <message>
        <source>{problem} Use --table NAME.</source>
        <translation>{problem} Usa --table NAME.</translation>
    </message>
    <message>
        <source>{rows} × {columns}, by columns</source>
        <translation>{rows} × {columns}, por columnas</translation>
    </message>
    <message>
        <source>{rows} × {columns}, by rows</source>
        <translation>{rows} × {columns}, por filas</translation>
    </message>
    <message>
        <source>{score} (persistence baseline {baseline})</source>
        <translation>{score} (referencia de persistencia {baseline})</translation>
    </message>
    <message>
        <source>{trainer} changes the weights once in an epoch, from all the samples.</source>
        <translation>El método «{trainer}» cambia los pesos una vez por época, con todas las muestras.</translation>
    </message>
    <message>
        <source>{trainer} does not follow this sample&apos;s slopes alone. J holds the slopes of all {n} samples&apos; outputs, and e their errors.</source>
        <translation>El método «{trainer}» no sigue solo las derivadas de esta muestra. J contiene las derivadas de las salidas de las {n} muestras, y e, sus errores.</translation>
    </message>
    <message>
        <source>{trainer} does not follow this sample&apos;s slopes alone. g holds the mean slopes of all {n} samples.</source>
        <translation>El método «{trainer}» no sigue solo las derivadas de esta muestra. g contiene las derivadas medias de las {n} muestras.</translation>
    </message>
    <message>
        <source>{trainer} takes up to {limit} weights, and this network has {n}. Choose Adam.</source>
        <translation>{trainer} admite hasta {limit} pesos, y esta red tiene {n}. Elige Adam.</translation>
    </message>
    <message>
        <source>{transform} of {names}</source>
        <translation>{transform} de {names}</translation>
    </message>
    <message>
        <source>α in the first epoch: the fraction of the way that the winner moves toward the sample.</source>
        <translation>α en la primera época: la fracción del camino hacia la muestra que recorre la neurona ganadora.</translation>
    </message>
    <message>
        <source>α rises after a lower loss. A step that raises it too much is discarded.</source>
        <translation>α crece cuando baja la pérdida. Un paso que la sube demasiado se descarta.</translation>
    </message>
    <message>
        <source>α: the fraction of the way that the winner moves toward the sample.</source>
        <translation>α: la fracción del camino hacia la muestra que recorre la neurona ganadora.</translation>
    </message>
    <message>
        <source>μ decrease</source>
        <translation>Reducción de μ</translation>
    </message>
    <message>
        <source>μ increase</source>
        <translation>Aumento de μ</translation>
    </message>
    <message>
        <source>“^” needs a square matrix and an integer. Use “.^” for each element.</source>
        <translation>«^» necesita una matriz cuadrada y un entero. Usa «.^» para operar con cada elemento.</translation>
    </message>
    <message>
        <source>“{key}” must have {size} numbers.</source>
        <translation>«{key}» debe tener {size} números.</translation>
    </message>
    <message>
        <source>“{name}” already says which rows validate. Add --test to split by fractions.</source>
        <translation>«{name}» ya indica qué filas validan. Añade --test para dividir por proporciones.</translation>
    </message>
    <message>
        <source>“{name}” comes with Matlab. Save it there as {name}.mat beside the lab, and load that file.</source>
        <translation>«{name}» viene con Matlab. Guárdalo allí como {name}.mat junto a la práctica y carga ese archivo.</translation>
    </message>
    <message>
        <source>“{name}” has more than two values, but a perceptron outputs only two.</source>
        <translation>«{name}» tiene más de dos valores, pero un perceptrón solo da dos.</translation>
    </message>
    <message>
        <source>“{name}” holds {value} in row {row}, for which this is not defined: {transform}.</source>
        <translation>«{name}» contiene {value} en la fila {row}, valor para el que no se puede calcular: {transform}.</translation>
    </message>
    <message>
        <source>“{name}” is neither a variable nor a supported function.</source>
        <translation>«{name}» no es una variable ni una función admitida.</translation>
    </message>
    <message>
        <source>“{name}” is not a time-series network.</source>
        <translation>«{name}» no es una red de series temporales.</translation>
    </message>
    <message>
        <source>“{name}” is not available now.</source>
        <translation>«{name}» no está disponible ahora mismo.</translation>
    </message>
    <message>
        <source>Row {row} holds more text than an Excel cell can. Export it as CSV.</source>
        <translation>La fila {row} tiene más texto del que cabe en una celda de Excel. Exporta la tabla como CSV.</translation>
    </message>
    <message>
        <source>Row {row} is empty, so it cannot be the header.</source>
        <translation>La fila {row} está vacía, así que no puede ser el encabezado.</translation>
    </message>
    <message>
        <source>Row {row} is the header</source>
        <translation>La fila {row} es el encabezado</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>Filas</translation>
    </message>
    <message>
        <source>Rows cannot be added to a folder of images.</source>
        <translation>No se pueden añadir filas a una carpeta de imágenes.</translation>
    </message>
    <message>
        <source>Rows held out by “{name}” that the network has already used: {n}. They keep their set.</source>
        <translation>Filas reservadas por «{name}» que la red ya ha usado: {n}. Conservan su conjunto.</translation>
    </message>
    <message>
        <source>Rows of “{actual}” predicted as “{predicted}”: {n}</source>
        <translation>Filas de «{actual}» predichas como «{predicted}»: {n}</translation>
    </message>
    <message>
        <source>Rows selected: {n}</source>
        <translation>Filas seleccionadas: {n}</translation>
    </message>
    <message>
        <source>Rows used</source>
        <translation>Filas usadas</translation>
    </message>
    <message>
        <source>Rows with an error from {low} to {high}: {n}</source>
        <translation>Filas con un error entre {low} y {high}: {n}</translation>
    </message>
    <message>
        <source>Rows with empty cells are dropped and get no result: {n} (row {rows}).</source>
        <translation>Filas con celdas vacías, que se descartan y no tienen resultado: {n} (fila {rows}).</translation>
    </message>
    <message>
        <source>Rows with no input values get no result: {n} (row {rows}).</source>
        <translation>Filas sin valores de entrada, que no tienen resultado: {n} (fila {rows}).</translation>
    </message>
    <message>
        <source>Rows with no target: {n}.</source>
        <translation>Filas sin objetivo: {n}.</translation>
    </message>
    <message>
        <source>Rows, by distance</source>
        <translation>Filas, por distancia</translation>
    </message>
    <message>
        <source>Rows: {n}</source>
        <translation>Filas: {n}</translation>
    </message>
    <message>
        <source>Rows: {n}
Merged at: {height}</source>
        <translation>Filas: {n}
Altura de fusión: {height}</translation>
    </message>
    <message>
        <source>Rows: {rows} · Columns: {columns}</source>
        <translation>Filas: {rows} · Columnas: {columns}</translation>
    </message>
    <message>
        <source>Rows: {rows}. Columns: {columns}.</source>
        <translation>Filas: {rows}. Columnas: {columns}.</translation>
    </message>
    <message>
        <source>Rows: {train} training, {validation} validation, {test} test.</source>
        <translation>Filas: {train} de entrenamiento, {validation} de validación y {test} de prueba.</translation>
    </message>
    <message>
        <source>Rule</source>
        <translation>Regla</translation>
    </message>
    <message>
        <source>Run the sweep</source>
        <translation>Lanzar el barrido</translation>
    </message>
    <message>
        <source>R²</source>
        <translation>R²</translation>
    </message>
    <message>
        <source>SSE</source>
        <translation>SSE</translation>
    </message>
    <message>
        <source>SVG and PDF stay sharp at any size.</source>
        <translation>SVG y PDF se ven nítidos a cualquier tamaño.</translation>
    </message>
    <message>
        <source>Sample</source>
        <translation>Muestra</translation>
    </message>
    <message>
        <source>Sample {n}</source>
        <translation>Muestra {n}</translation>
    </message>
    <message>
        <source>Samples this close are neighbours. Automatic starts just above the k-distance plot&apos;s knee, and is lowered if that separates stable clusters.</source>
        <translation>Las muestras a esta distancia o menos son vecinas. En automático parte justo por encima del codo del gráfico de k-distancias, y baja si así se separan grupos estables.</translation>
    </message>
    <message>
        <source>Scale the inputs.</source>
        <translation>Escala las entradas.</translation>
    </message>
    <message>
        <source>Several columns could be the target. Which one is it?</source>
        <translation>Varias columnas podrían ser el objetivo. ¿Cuál es?</translation>
    </message>
    <message>
        <source>Shown in the data&apos;s units. Distances are measured on scaled inputs: {name}.</source>
        <translation>Se muestran en las unidades de los datos. Las distancias se miden sobre entradas escaladas: {name}.</translation>
    </message>
    <message>
        <source>Simulate a file…</source>
        <translation>Simular un archivo…</translation>
    </message>
    <message>
        <source>Spellings of a category</source>
        <translation>Grafías de una categoría</translation>
    </message>
    <message>
        <source>Split at random, because no date or repeated ID links the rows.</source>
        <translation>Partición al azar, porque ninguna fecha ni identificador repetido relaciona las filas.</translation>
    </message>
    <message>
        <source>Split at random.</source>
        <translation>Partición al azar.</translation>
    </message>
    <message>
        <source>Split by group, because the ID {names} repeats.</source>
        <translation>Partición por grupos, porque el identificador {names} se repite.</translation>
    </message>
    <message>
        <source>Split by group: rows with the same {names} share a set.</source>
        <translation>Partición por grupos: las filas con el mismo valor de {names} van al mismo conjunto.</translation>
    </message>
    <message>
        <source>Split by time, because the dates in {names} put the rows in sequence.</source>
        <translation>Partición cronológica, porque las fechas de {names} ordenan las filas.</translation>
    </message>
    <message>
        <source>Split by time, in the order of {names}.</source>
        <translation>Partición cronológica, según el orden de {names}.</translation>
    </message>
    <message>
        <source>Step {n}</source>
        <translation>Paso {n}</translation>
    </message>
    <message>
        <source>Target: {names}.</source>
        <translation>Objetivo: {names}.</translation>
    </message>
    <message>
        <source>The attribute weights of {names} are not applied.</source>
        <translation>No se aplican los pesos de atributo de {names}.</translation>
    </message>
    <message>
        <source>The balance of precision and recall on the training rows, averaged over classes.</source>
        <translation>El equilibrio entre precisión y sensibilidad en las filas de entrenamiento, promediado entre las clases.</translation>
    </message>
    <message>
        <source>The earlier work is kept in the list as {names}.</source>
        <translation>El trabajo anterior se conserva en la lista como {names}.</translation>
    </message>
    <message>
        <source>The fewest training samples that a leaf may hold. Larger leaves overfit less. Automatic is 3, or 1 for a truth table.</source>
        <translation>El mínimo de muestras de entrenamiento por hoja. Las hojas grandes sobreajustan menos. En automático es 3, o 1 para una tabla de verdad.</translation>
    </message>
    <message>
        <source>The imported weights may have been trained on any of these rows.</source>
        <translation>Los pesos importados pueden haberse entrenado con cualquiera de estas filas.</translation>
    </message>
    <message>
        <source>The latest rows</source>
        <translation>Las filas más recientes</translation>
    </message>
    <message>
        <source>The limit</source>
        <translation>El límite</translation>
    </message>
    <message>
        <source>The limits of cells that state none, such as ND. For example: As=0.01;Mo=2</source>
        <translation>Los límites de las celdas que no lo indican, como ND. Por ejemplo: As=0,01;Mo=2</translation>
    </message>
    <message>
        <source>The mean agreement (ARI) between runs with different seeds. Clusters are compared after training each run on a random 80% of the rows.</source>
        <translation>El acuerdo medio (ARI) entre entrenamientos con distinta semilla. Los grupos se comparan tras entrenar cada vez con un 80 % de las filas, elegido al azar.</translation>
    </message>
    <message>
        <source>The network acts on scaled inputs: {name}.</source>
        <translation>La red actúa sobre entradas escaladas: {name}.</translation>
    </message>
    <message>
        <source>The network acts on the raw inputs, with no scaling.</source>
        <translation>La red actúa sobre las entradas originales, sin escalar.</translation>
    </message>
    <message>
        <source>The network has {n} classes, so it needs {n} different names, not {names}.</source>
        <translation>La red tiene {n} clases, así que necesita {n} nombres distintos, no {names}.</translation>
    </message>
    <message>
        <source>The number of folds must be from 2 to {n} for this data.</source>
        <translation>Con estos datos, el número de pliegues debe estar entre 2 y {n}.</translation>
    </message>
    <message>
        <source>The outputs are scaled targets; the View tab lists their scaling.</source>
        <translation>Las salidas son objetivos escalados; la pestaña Vista muestra su escala.</translation>
    </message>
    <message>
        <source>The penalty on the squares of the weights. Automatic is 1, or 0.001 for a truth table.</source>
        <translation>La penalización sobre los cuadrados de los pesos. En automático es 1, o 0,001 para una tabla de verdad.</translation>
    </message>
    <message>
        <source>The quotes around whole lines were removed.</source>
        <translation>Se han quitado las comillas que rodeaban líneas enteras.</translation>
    </message>
    <message>
        <source>The row weights in “{name}” are not applied: every row counts once.</source>
        <translation>No se aplican los pesos de fila de «{name}»: cada fila cuenta una vez.</translation>
    </message>
    <message>
        <source>The rows came divided into {sets}.</source>
        <translation>Las filas venían divididas en {sets}.</translation>
    </message>
    <message>
        <source>The rows were divided chronologically ({order}) into {sets}.</source>
        <translation>Las filas se dividieron cronológicamente ({order}) en {sets}.</translation>
    </message>
    <message>
        <source>The rows were divided into {sets}, with all rows of one {name} in the same set (seed {seed}).</source>
        <translation>Las filas se dividieron en {sets}, con todas las de un mismo valor de {name} en el mismo conjunto (semilla {seed}).</translation>
    </message>
    <message>
        <source>The script trains on {names}, which could not be read.</source>
        <translation>No se pudo leer {names}, con lo que entrena el script.</translation>
    </message>
    <message>
        <source>The sets are those of the training record that Matlab saved with the network.</source>
        <translation>Los conjuntos son los del registro de entrenamiento que Matlab guardó con la red.</translation>
    </message>
    <message>
        <source>The split method must be one of {names}.</source>
        <translation>El método de partición debe ser uno de estos: {names}.</translation>
    </message>
    <message>
        <source>The squared distances from the rows to their clusters&apos; centres, added up.</source>
        <translation>La suma de las distancias al cuadrado de las filas a los centros de sus grupos.</translation>
    </message>
    <message>
        <source>The table is too small to hold rows out.</source>
        <translation>La tabla es demasiado pequeña para reservar filas.</translation>
    </message>
    <message>
        <source>The table lists every combination of its inputs.</source>
        <translation>La tabla contiene todas las combinaciones de sus entradas.</translation>
    </message>
    <message>
        <source>The targets are scaled into the range of the output function.</source>
        <translation>Los objetivos se escalan al rango de la función de salida.</translation>
    </message>
    <message>
        <source>The typical error on the training rows, in the target&apos;s units.</source>
        <translation>El error típico en las filas de entrenamiento, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The validation and test fractions must leave some rows to train on.</source>
        <translation>Las proporciones de validación y de prueba deben dejar filas para entrenar.</translation>
    </message>
    <message>
        <source>These rows were read with --censored {own}, and the training data with --censored {inherited}.</source>
        <translation>Estas filas se han leído con --censored {own}, y los datos de entrenamiento con --censored {inherited}.</translation>
    </message>
    <message>
        <source>These weights act on scaled inputs, not on the raw values: {name}.</source>
        <translation>Estos pesos actúan sobre entradas escaladas, no sobre los valores originales: {name}.</translation>
    </message>
    <message>
        <source>Tick the column to predict. It could be: {names}.</source>
        <translation>Marca la columna que quieres predecir. Podría ser: {names}.</translation>
    </message>
    <message>
        <source>Training F1</source>
        <translation>F1 de entrenamiento</translation>
    </message>
    <message>
        <source>Training RMSE</source>
        <translation>RMSE de entrenamiento</translation>
    </message>
    <message>
        <source>Training R²</source>
        <translation>R² de entrenamiento</translation>
    </message>
    <message>
        <source>Use this order</source>
        <translation>Usar este orden</translation>
    </message>
    <message>
        <source>Values above a detection limit ({counts}) were {treatment}.</source>
        <translation>Los valores por encima de un límite de detección ({counts}) se {treatment}.</translation>
    </message>
    <message>
        <source>Values below a detection limit ({counts}) were {treatment}.</source>
        <translation>Los valores por debajo de un límite de detección ({counts}) se {treatment}.</translation>
    </message>
    <message>
        <source>Variance explained by neurons</source>
        <translation>Varianza explicada por las neuronas</translation>
    </message>
    <message>
        <source>Whole groups of “{name}”</source>
        <translation>Grupos enteros de «{name}»</translation>
    </message>
    <message>
        <source>Widrow–Hoff</source>
        <translation>Widrow–Hoff</translation>
    </message>
    <message>
        <source>With Matlab&apos;s, gradient descent takes one step per epoch, Δ = mc·Δ − (1 − mc)·lr·gradient, where mc is the momentum and lr the learning rate, and no method standardises the targets.</source>
        <translation>Con las de Matlab, el descenso del gradiente da un paso por época, Δ = mc·Δ − (1 − mc)·lr·gradiente, donde mc es el momento y lr la tasa de aprendizaje, y ningún método tipifica los objetivos.</translation>
    </message>
    <message>
        <source>With a ratio r, training minimises (1 − r)·loss + r·(the mean square of weights and biases).</source>
        <translation>Con una razón r, el entrenamiento minimiza (1 − r)·pérdida + r·(la media de los cuadrados de pesos y sesgos).</translation>
    </message>
    <message>
        <source>Year first</source>
        <translation>Primero el año</translation>
    </message>
    <message>
        <source>Zero</source>
        <translation>Cero</translation>
    </message>
    <message>
        <source>coordinate</source>
        <translation>coordenada</translation>
    </message>
    <message>
        <source>how the rows are divided (default: auto, which follows the data)</source>
        <translation>cómo se dividen las filas (por defecto, auto: según los datos)</translation>
    </message>
    <message>
        <source>logarithms or column weights</source>
        <translation>logaritmos o pesos de columna</translation>
    </message>
    <message>
        <source>merge categories that differ only in case or spacing, or keep them apart</source>
        <translation>unificar las categorías que solo difieren en mayúsculas o espacios, o mantenerlas separadas</translation>
    </message>
    <message>
        <source>replaced by half the limit</source>
        <translation>sustituyeron por la mitad del límite</translation>
    </message>
    <message>
        <source>replaced by the limit</source>
        <translation>sustituyeron por el límite</translation>
    </message>
    <message>
        <source>replaced by zero</source>
        <translation>sustituyeron por cero</translation>
    </message>
    <message>
        <source>row order</source>
        <translation>orden de las filas</translation>
    </message>
    <message>
        <source>the classes of a Matlab network, in the order of its outputs</source>
        <translation>las clases de una red de Matlab, en el orden de sus salidas</translation>
    </message>
    <message>
        <source>the file is larger than the system allows</source>
        <translation>el archivo es mayor de lo que permite el sistema</translation>
    </message>
    <message>
        <source>the limits of cells that state none, such as ND; several as &apos;As=0.01;Mo=2&apos;</source>
        <translation>los límites de las celdas que no lo indican, como ND; varios, como &apos;As=0.01;Mo=2&apos;</translation>
    </message>
    <message>
        <source>the rows</source>
        <translation>las filas</translation>
    </message>
    <message>
        <source>the word true</source>
        <translation>la palabra true</translation>
    </message>
    <message>
        <source>treated as missing</source>
        <translation>trataron como ausentes</translation>
    </message>
    <message>
        <source>what replaces a value below a detection limit, such as &lt;0.01 or ND</source>
        <translation>qué sustituye a un valor por debajo de un límite de detección, como &lt;0,01 o ND</translation>
    </message>
    <message>
        <source>whether 01/02/24 starts with the day, the month or the year</source>
        <translation>si 01/02/24 empieza por el día, por el mes o por el año</translation>
    </message>
    <message>
        <source>whether NA among two-letter codes is a missing value or a category</source>
        <translation>si NA, entre códigos de dos letras, es un dato ausente o una categoría</translation>
    </message>
    <message>
        <source>whether a percentage of 30 is the fraction 0.3 or the number 30</source>
        <translation>si un porcentaje de 30 es la fracción 0,3 o el número 30</translation>
    </message>
    <message>
        <source>{measure} = {value} (baseline {baseline})</source>
        <translation>{measure} = {value} (referencia trivial: {baseline})</translation>
    </message>
    <message>
        <source>{n} in “{name}”</source>
        <translation>{n} en «{name}»</translation>
    </message>
    <message>
        <source>{path} is an input: it holds the project&apos;s data “{name}”. Choose another output.</source>
        <translation>{path} es una entrada: contiene los datos «{name}» del proyecto. Elige otra salida.</translation>
    </message>
    <message>
        <source>{value} (default)</source>
        <translation>{value} (por defecto)</translation>
    </message>
    <message>
        <source>ε = {eps} · Clusters: {n}</source>
        <translation>ε = {eps} · Grupos: {n}</translation>
    </message>
    <message>
        <source>λ in the first epoch: about how many neurons learn. Automatic is half of them, and fewer in a run of very few epochs.</source>
        <translation>λ en la primera época: cuántas neuronas aprenden, aproximadamente. En automático, la mitad, y menos si hay muy pocas épocas.</translation>
    </message>
    <message>
        <source>σ in the first epoch, in cells. With 0 only the winner learns. Automatic is a quarter of the longer side, or half of it after a random start, and less in a run of very few epochs.</source>
        <translation>σ en la primera época, en celdas. Con 0 solo aprende la ganadora. En automático es la cuarta parte del lado mayor, o la mitad si el inicio es aleatorio, y menos si hay muy pocas épocas.</translation>
    </message>
    <message>
        <source>Sample {n}, of class {name}</source>
        <translation>Muestra {n}, de la clase {name}</translation>
    </message>
    <message>
        <source>Figures and tables</source>
        <translation>Figuras y tablas</translation>
    </message>
    <message>
        <source>Filled cells</source>
        <translation>Celdas rellenadas</translation>
    </message>
    <message>
        <source>Font</source>
        <translation>Fuente</translation>
    </message>
    <message>
        <source>Fractions of the rows</source>
        <translation>Fracciones de las filas</translation>
    </message>
    <message>
        <source>Give either --clusters or --set {name}, not both.</source>
        <translation>Indica --clusters o --set {name}, pero no ambos.</translation>
    </message>
    <message>
        <source>Greys</source>
        <translation>Grises</translation>
    </message>
    <message>
        <source>In a figure of several views, a panel with no title gets the name of its view.</source>
        <translation>En una figura de varias vistas, un panel sin título lleva el nombre de su vista.</translation>
    </message>
    <message>
        <source>In use: {n}</source>
        <translation>En uso: {n}</translation>
    </message>
    <message>
        <source>In “{name}”, NA is a category like the others. If it is missing, use --na-cells.</source>
        <translation>En «{name}», NA es una categoría más. Si es un dato ausente, usa --na-cells.</translation>
    </message>
    <message>
        <source>In “{name}”, cells that state no detection limit take {limit} as theirs (--detection-limits).</source>
        <translation>En «{name}», las celdas que no indican su límite de detección toman {limit} como límite (--detection-limits).</translation>
    </message>
    <message>
        <source>In “{name}”, {cells} joined the usual spelling. To keep spellings apart, use --spellings keep.</source>
        <translation>En «{name}» se ha unificado con la grafía habitual: {cells}. Para mantener separadas las grafías, usa --spellings keep.</translation>
    </message>
    <message>
        <source>In “{name}”, {cell} may be a missing value, or a code like {codes}.</source>
        <translation>En «{name}», {cell} puede ser un dato ausente o un código como {codes}.</translation>
    </message>
    <message>
        <source>It has no file yet.</source>
        <translation>Aún no tiene archivo.</translation>
    </message>
    <message>
        <source>It is saved in {path} as “{name}”.</source>
        <translation>Se ha guardado en {path} como «{name}».</translation>
    </message>
    <message>
        <source>Its connection {field} is not supported in this type of network.</source>
        <translation>Su conexión {field} no se admite en este tipo de red.</translation>
    </message>
    <message>
        <source>Its network or its data is no longer in the project.</source>
        <translation>Su red o sus datos ya no están en el proyecto.</translation>
    </message>
    <message>
        <source>Jaccard index (mean and quartiles)</source>
        <translation>Jaccard (media y cuartiles)</translation>
    </message>
    <message>
        <source>Keep in the project, for Refresh</source>
        <translation>Conservar en el proyecto, para Actualizar</translation>
    </message>
    <message>
        <source>Kruskal–Wallis</source>
        <translation>Kruskal–Wallis</translation>
    </message>
    <message>
        <source>LVQ1 moves the winner. LVQ2.1 moves the two nearest neurons, to refine the border between them. LVQ2 moves them only when the winner is wrong.</source>
        <translation>LVQ1 mueve la ganadora. LVQ2.1 mueve las dos neuronas más cercanas, para afinar la frontera entre ellas. LVQ2 solo las mueve cuando la ganadora se equivoca.</translation>
    </message>
    <message>
        <source>LVQ2</source>
        <translation>LVQ2</translation>
    </message>
    <message>
        <source>LVQ2 moves nothing when the winner has the sample&apos;s class.</source>
        <translation>LVQ2 no mueve nada cuando la ganadora tiene la clase de la muestra.</translation>
    </message>
    <message>
        <source>Lengths</source>
        <translation>Longitudes lineales</translation>
    </message>
    <message>
        <source>List a saved network&apos;s clusters, cluster its map, or name the clusters.</source>
        <translation>Lista los grupos de una red guardada, agrupa su mapa o da nombre a los grupos.</translation>
    </message>
    <message>
        <source>Logged columns show their median, with the quartiles in brackets.</source>
        <translation>Las columnas con logaritmo muestran su mediana, con los cuartiles entre paréntesis.</translation>
    </message>
    <message>
        <source>Made from “{name}” at epoch {n}. Refresh writes its file again.</source>
        <translation>Procede de «{name}» en la época {n}. Actualizar vuelve a escribir su archivo.</translation>
    </message>
    <message>
        <source>Made from “{name}”. Refresh writes its file again.</source>
        <translation>Procede de «{name}». Actualizar vuelve a escribir su archivo.</translation>
    </message>
    <message>
        <source>Mann–Whitney</source>
        <translation>Mann–Whitney</translation>
    </message>
    <message>
        <source>Marks the panels of a figure with (a), (b) and so on.</source>
        <translation>Marca los paneles de una figura con (a), (b), etc.</translation>
    </message>
    <message>
        <source>Mean silhouette</source>
        <translation>Silueta media</translation>
    </message>
    <message>
        <source>Measure stability</source>
        <translation>Medir la estabilidad</translation>
    </message>
    <message>
        <source>Measuring stability</source>
        <translation>Midiendo la estabilidad</translation>
    </message>
    <message>
        <source>No column gives the time of the rows.</source>
        <translation>Ninguna columna indica la fecha de las filas.</translation>
    </message>
    <message>
        <source>No row has both a time and a site.</source>
        <translation>Ninguna fila tiene a la vez fecha y punto de muestreo.</translation>
    </message>
    <message>
        <source>No row has both coordinates.</source>
        <translation>Ninguna fila tiene las dos coordenadas.</translation>
    </message>
    <message>
        <source>Not every saved figure and table was written.</source>
        <translation>No se han escrito todas las figuras y tablas guardadas.</translation>
    </message>
    <message>
        <source>Number of clusters</source>
        <translation>Número de grupos</translation>
    </message>
    <message>
        <source>Of a PNG, a TIFF or a GIF, and of the shaded regions and dense dots in an SVG or a PDF.</source>
        <translation>La de un PNG, un TIFF o un GIF, y la de las regiones sombreadas y las nubes densas de puntos en un SVG o un PDF.</translation>
    </message>
    <message>
        <source>Rate</source>
        <translation>Factor α</translation>
    </message>
    <message>
        <source>Row {row} has too few cells, and spaces cannot show which are missing. Write NA in each empty cell, and put names that hold spaces in quotes.</source>
        <translation>A la fila {row} le faltan celdas, y los espacios no permiten saber cuáles. Escribe NA en cada celda vacía y pon entre comillas los nombres con espacios.</translation>
    </message>
    <message>
        <source>Run a saved network on a data file.</source>
        <translation>Aplica una red guardada a un archivo de datos.</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>Muestras</translation>
    </message>
    <message>
        <source>Samples added</source>
        <translation>Muestras añadidas</translation>
    </message>
    <message>
        <source>Samples come one at a time. The nearest neuron wins, and its neighbours move with it.</source>
        <translation>Las muestras llegan de una en una. Gana la neurona más cercana, y sus vecinas se mueven con ella.</translation>
    </message>
    <message>
        <source>Samples come one at a time. The neuron with the largest output wins, and moves.</source>
        <translation>Las muestras llegan de una en una. La neurona con la mayor salida gana y se mueve.</translation>
    </message>
    <message>
        <source>Samples erased</source>
        <translation>Muestras borradas</translation>
    </message>
    <message>
        <source>Samples in columns</source>
        <translation>Muestras en columnas</translation>
    </message>
    <message>
        <source>Samples in rows</source>
        <translation>Muestras en filas</translation>
    </message>
    <message>
        <source>Samples within ε = {eps}</source>
        <translation>Muestras a menos de ε = {eps}</translation>
    </message>
    <message>
        <source>Samples within ε: {n}</source>
        <translation>Muestras a menos de ε: {n}</translation>
    </message>
    <message>
        <source>Samples won</source>
        <translation>Muestras ganadas</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Guardar</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>Guardar como…</translation>
    </message>
    <message>
        <source>Save project</source>
        <translation>Guardar el proyecto</translation>
    </message>
    <message>
        <source>Save the changes to “{name}”?</source>
        <translation>¿Quieres guardar los cambios de «{name}»?</translation>
    </message>
    <message>
        <source>Save the lesson file as UTF-8.</source>
        <translation>Guarda el archivo de la lección como UTF-8.</translation>
    </message>
    <message>
        <source>Save the selection</source>
        <translation>Guardar la selección</translation>
    </message>
    <message>
        <source>Saved {name}.</source>
        <translation>Se ha guardado {name}.</translation>
    </message>
    <message>
        <source>Saved “{name}” in {path}.</source>
        <translation>Se ha guardado «{name}» en {path}.</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>Guardar…</translation>
    </message>
    <message>
        <source>Saving {name}…</source>
        <translation>Guardando {name}…</translation>
    </message>
    <message>
        <source>Scale</source>
        <translation>Escala</translation>
    </message>
    <message>
        <source>Scale the columns</source>
        <translation>Escalar las columnas</translation>
    </message>
    <message>
        <source>Scaled</source>
        <translation>Escalados</translation>
    </message>
    <message>
        <source>Scaling</source>
        <translation>Escala</translation>
    </message>
    <message>
        <source>Scaling: {name}</source>
        <translation>Escala: {name}</translation>
    </message>
    <message>
        <source>Score per epoch</source>
        <translation>Resultado por época</translation>
    </message>
    <message>
        <source>Scores</source>
        <translation>Resultados</translation>
    </message>
    <message>
        <source>Scores by group</source>
        <translation>Resultados por grupo</translation>
    </message>
    <message>
        <source>Scores by {column}</source>
        <translation>Resultados por {column}</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>Semilla</translation>
    </message>
    <message>
        <source>Seed: {n}</source>
        <translation>Semilla: {n}</translation>
    </message>
    <message>
        <source>Seeds</source>
        <translation>Semillas</translation>
    </message>
    <message>
        <source>Selected rows</source>
        <translation>Filas seleccionadas</translation>
    </message>
    <message>
        <source>Self-organising map</source>
        <translation>Mapa autoorganizado</translation>
    </message>
    <message>
        <source>Semicolon</source>
        <translation>Punto y coma</translation>
    </message>
    <message>
        <source>Separator</source>
        <translation>Separador</translation>
    </message>
    <message>
        <source>Set</source>
        <translation>Conjunto</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>Ajustes</translation>
    </message>
    <message>
        <source>Settings are compared on the validation rows, and there are none.</source>
        <translation>Las configuraciones se comparan con las filas de validación, y no hay ninguna.</translation>
    </message>
    <message>
        <source>Settings changed</source>
        <translation>Cambio de ajustes</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>Figuras</translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation>Hoja</translation>
    </message>
    <message>
        <source>Sheets: {names}</source>
        <translation>Hojas: {names}</translation>
    </message>
    <message>
        <source>Short rows were padded with missing values: {n}, from row {row}.</source>
        <translation>Filas incompletas rellenadas con valores ausentes: {n}, desde la fila {row}.</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>Mostrar</translation>
    </message>
    <message>
        <source>Show the test result</source>
        <translation>Mostrar el resultado de prueba</translation>
    </message>
    <message>
        <source>Show the winner</source>
        <translation>Ver la ganadora</translation>
    </message>
    <message>
        <source>Shuffle</source>
        <translation>Orden aleatorio</translation>
    </message>
    <message>
        <source>Silhouette</source>
        <translation>Silueta</translation>
    </message>
    <message>
        <source>Silhouette plot</source>
        <translation>Gráfico de siluetas</translation>
    </message>
    <message>
        <source>Simulate</source>
        <translation>Simular</translation>
    </message>
    <message>
        <source>Simulate a dataset</source>
        <translation>Simula unos datos</translation>
    </message>
    <message>
        <source>Simulate all rows</source>
        <translation>Simular todas las filas</translation>
    </message>
    <message>
        <source>Simulating</source>
        <translation>Simulando</translation>
    </message>
    <message>
        <source>Single</source>
        <translation>Simple</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>Tamaño</translation>
    </message>
    <message>
        <source>Skipped, since they give no data</source>
        <translation>Omitido, porque no aporta datos</translation>
    </message>
    <message>
        <source>Skipped: {statement}</source>
        <translation>Omitido: {statement}</translation>
    </message>
    <message>
        <source>Slope</source>
        <translation>Derivada</translation>
    </message>
    <message>
        <source>Slower</source>
        <translation>Más despacio</translation>
    </message>
    <message>
        <source>Small and random</source>
        <translation>Casi cero, al azar</translation>
    </message>
    <message>
        <source>Smallest cluster</source>
        <translation>Grupo mínimo</translation>
    </message>
    <message>
        <source>Smallest leaf</source>
        <translation>Hoja mínima</translation>
    </message>
    <message>
        <source>Smooth the fit</source>
        <translation>Suavizar el ajuste</translation>
    </message>
    <message>
        <source>Softmax</source>
        <translation>Softmax</translation>
    </message>
    <message>
        <source>Something went wrong</source>
        <translation>Algo ha fallado</translation>
    </message>
    <message>
        <source>Sorting colours</source>
        <translation>Ordenar colores</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>Procedencia</translation>
    </message>
    <message>
        <source>Spaces</source>
        <translation>Espacios</translation>
    </message>
    <message>
        <source>Speed</source>
        <translation>Velocidad</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>Partición</translation>
    </message>
    <message>
        <source>Spread</source>
        <translation>Anchura</translation>
    </message>
    <message>
        <source>Spreads</source>
        <translation>Anchuras</translation>
    </message>
    <message>
        <source>Square</source>
        <translation>Cuadrado</translation>
    </message>
    <message>
        <source>Stability</source>
        <translation>Estabilidad</translation>
    </message>
    <message>
        <source>Standard</source>
        <translation>Estándar</translation>
    </message>
    <message>
        <source>Standard deviation</source>
        <translation>Desviación típica</translation>
    </message>
    <message>
        <source>Standard deviations from the overall mean</source>
        <translation>Desv. típicas desde la media</translation>
    </message>
    <message>
        <source>Standardise each block&apos;s outputs, which makes training faster and steadier.</source>
        <translation>Tipifica las salidas de cada bloque, con lo que el entrenamiento es más rápido y estable.</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>Inicio</translation>
    </message>
    <message>
        <source>Start from weights</source>
        <translation>Partir de unos pesos</translation>
    </message>
    <message>
        <source>Start from weights in a file…</source>
        <translation>Partir de los pesos de un archivo…</translation>
    </message>
    <message>
        <source>Start it unfolded</source>
        <translation>Iniciarlo desplegado</translation>
    </message>
    <message>
        <source>Start the lesson</source>
        <translation>Empezar la lección</translation>
    </message>
    <message>
        <source>Statements and lines of text that were skipped: {n}.</source>
        <translation>Instrucciones y líneas de texto omitidas: {n}.</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>Paso</translation>
    </message>
    <message>
        <source>Step {n} of {total}</source>
        <translation>Paso {n} de {total}</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Detener</translation>
    </message>
    <message>
        <source>Stop adding centres when the training loss is this low.</source>
        <translation>Deja de añadir centros cuando la pérdida de entrenamiento baja hasta este valor.</translation>
    </message>
    <message>
        <source>Stop early</source>
        <translation>Parar antes</translation>
    </message>
    <message>
        <source>Stop when the validation loss no longer falls, and keep the weights of its best epoch.</source>
        <translation>Para cuando deja de bajar la pérdida de validación, y conserva los pesos de su mejor época.</translation>
    </message>
    <message>
        <source>Stopped after {n} of {total}.</source>
        <translation>Detenido tras {n} de {total}.</translation>
    </message>
    <message>
        <source>Stopped. Saved “{name}” at epoch {n} in {path}.</source>
        <translation>Detenido. Se ha guardado «{name}», en la época {n}, en {path}.</translation>
    </message>
    <message>
        <source>Straight borders between the classes: the simple model that a network has to beat.</source>
        <translation>Fronteras rectas entre las clases: el modelo sencillo que una red debe superar.</translation>
    </message>
    <message>
        <source>Suggested: {eps}</source>
        <translation>Sugerido: {eps}</translation>
    </message>
    <message>
        <source>Suggested: {n}</source>
        <translation>Sugerido: {n}</translation>
    </message>
    <message>
        <source>Sum of squares</source>
        <translation>Suma de cuadrados</translation>
    </message>
    <message>
        <source>Support vector machine</source>
        <translation>Máquina de vectores soporte</translation>
    </message>
    <message>
        <source>Support vectors</source>
        <translation>Vectores soporte</translation>
    </message>
    <message>
        <source>Support vectors: {n}</source>
        <translation>Vectores soporte: {n}</translation>
    </message>
    <message>
        <source>Surround each block&apos;s input with zeros, so that the convolution does not shrink it.</source>
        <translation>Rodea de ceros la entrada de cada bloque, para que la convolución no la encoja.</translation>
    </message>
    <message>
        <source>Sweep</source>
        <translation>Barrido</translation>
    </message>
    <message>
        <source>Sweeping</source>
        <translation>Barriendo</translation>
    </message>
    <message>
        <source>Sweeping {name}</source>
        <translation>Barriendo {name}</translation>
    </message>
    <message>
        <source>Switch early stopping on.</source>
        <translation>Activa la parada temprana.</translation>
    </message>
    <message>
        <source>Tab</source>
        <translation>Tabulador</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>Tabla</translation>
    </message>
    <message>
        <source>Table with results (CSV for a Spanish spreadsheet)</source>
        <translation>Tabla con resultados (CSV con coma decimal)</translation>
    </message>
    <message>
        <source>Table with results (CSV)</source>
        <translation>Tabla con resultados (CSV)</translation>
    </message>
    <message>
        <source>Table with results (Excel)</source>
        <translation>Tabla con resultados (Excel)</translation>
    </message>
    <message>
        <source>Take them as missing</source>
        <translation>Tomarlas como ausentes</translation>
    </message>
    <message>
        <source>Take {code} as missing</source>
        <translation>Tomar {code} como ausente</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>Objetivo</translation>
    </message>
    <message>
        <source>Target: {names}</source>
        <translation>Objetivo: {names}</translation>
    </message>
    <message>
        <source>Targets</source>
        <translation>Objetivos</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>Prueba</translation>
    </message>
    <message>
        <source>Text and dates cannot be trained on. Make these categories first: {names}.</source>
        <translation>No se puede entrenar con texto ni con fechas. Convierte antes estas columnas en categorías: {names}.</translation>
    </message>
    <message>
        <source>Textbook</source>
        <translation>Clásico</translation>
    </message>
    <message>
        <source>That is every row. To remove the dataset, choose Edit ▸ Delete.</source>
        <translation>Son todas las filas. Para quitar el conjunto de datos, elige Edición ▸ Eliminar.</translation>
    </message>
    <message>
        <source>That is more than {n} pixels. Lower the resolution or the size.</source>
        <translation>Eso son más de {n} píxeles. Reduce la resolución o el tamaño.</translation>
    </message>
    <message>
        <source>That of the nearest sample</source>
        <translation>La de la muestra más cercana</translation>
    </message>
    <message>
        <source>That would erase every sample that the network trains on.</source>
        <translation>Eso borraría todas las muestras con las que se entrena la red.</translation>
    </message>
    <message>
        <source>The Training tab</source>
        <translation>La pestaña Entrenamiento</translation>
    </message>
    <message>
        <source>The aim was to predict {names}.</source>
        <translation>El objetivo fue predecir {names}.</translation>
    </message>
    <message>
        <source>The aim was to predict {name}, with the classes {classes}.</source>
        <translation>El objetivo fue predecir {name}, con las clases {classes}.</translation>
    </message>
    <message>
        <source>The answer rests on a few of the samples, the support vectors, with the widest margin.</source>
        <translation>La respuesta se apoya en unas pocas muestras, los vectores soporte, con el margen más amplio.</translation>
    </message>
    <message>
        <source>The area under the ROC curve, averaged over classes: 0.5 by chance, 1 at best.</source>
        <translation>El área bajo la curva ROC, promediada entre las clases: 0,5 por azar, 1 en el mejor caso.</translation>
    </message>
    <message>
        <source>The arithmetic</source>
        <translation>Las cuentas</translation>
    </message>
    <message>
        <source>The attribute “{name}” is of a kind that is not supported: {kind}.</source>
        <translation>El atributo «{name}» es de un tipo no admitido: {kind}.</translation>
    </message>
    <message>
        <source>The balance of precision and recall on the validation rows, averaged over classes.</source>
        <translation>El equilibrio entre precisión y sensibilidad en las filas de validación, promediado entre las clases.</translation>
    </message>
    <message>
        <source>The balance of precision and recall under that pairing, averaged over classes.</source>
        <translation>El equilibrio entre precisión y sensibilidad con ese emparejamiento, promediado entre las clases.</translation>
    </message>
    <message>
        <source>The balance of precision and recall, averaged over classes.</source>
        <translation>El equilibrio entre precisión y sensibilidad, promediado entre las clases.</translation>
    </message>
    <message>
        <source>The centres are the neurons of “{name}”.</source>
        <translation>Los centros son las neuronas de «{name}».</translation>
    </message>
    <message>
        <source>The centroids moved to their means. Next, the samples are assigned again.</source>
        <translation>Los centroides han ido a sus medias. A continuación se vuelven a asignar las muestras.</translation>
    </message>
    <message>
        <source>The cluster at “{address}” has no workers, or has gone.</source>
        <translation>El clúster de «{address}» no tiene nodos de trabajo, o ya no está.</translation>
    </message>
    <message>
        <source>The clusters&apos; spread over the distance to their most similar cluster.</source>
        <translation>La dispersión de los grupos dividida por la distancia a su grupo más parecido.</translation>
    </message>
    <message>
        <source>The column “{name}” divided the rows into {sets}.</source>
        <translation>La columna «{name}» dividió las filas en {sets}.</translation>
    </message>
    <message>
        <source>The commas in “{text}” could be decimal marks. Put semicolons between the values.</source>
        <translation>Las comas de «{text}» podrían ser decimales. Separa los valores con punto y coma.</translation>
    </message>
    <message>
        <source>The connection to “{address}” was lost: {error}</source>
        <translation>Se ha perdido la conexión con «{address}»: {error}</translation>
    </message>
    <message>
        <source>The conscience</source>
        <translation>La conciencia</translation>
    </message>
    <message>
        <source>The data has a class that this network has no output for. Reinitialise the network.</source>
        <translation>Los datos tienen una clase para la que esta red no tiene salida. Reinicializa la red.</translation>
    </message>
    <message>
        <source>The data has changed. These networks are as they were, on the earlier data: {names}.</source>
        <translation>Los datos han cambiado. Estas redes siguen como estaban, con los datos anteriores: {names}.</translation>
    </message>
    <message>
        <source>The data has changed. This network is still on the earlier data.</source>
        <translation>Los datos han cambiado. Esta red sigue con los anteriores.</translation>
    </message>
    <message>
        <source>The data has no column of categories to divide the rows by.</source>
        <translation>Los datos no tienen ninguna columna de categorías por la que dividir las filas.</translation>
    </message>
    <message>
        <source>The data has no column {missing}. Its columns are {present}.</source>
        <translation>En los datos no está la columna {missing}. Sus columnas son {present}.</translation>
    </message>
    <message>
        <source>The data is nested more than {n} levels deep.</source>
        <translation>Los datos están anidados en más de {n} niveles.</translation>
    </message>
    <message>
        <source>The data must be a table of finite numbers, one sample per row.</source>
        <translation>Los datos deben ser una tabla de números finitos, con una muestra por fila.</translation>
    </message>
    <message>
        <source>The data set “{name}” (n = {n} images of {width} × {height} pixels) was analysed.</source>
        <translation>Se analizó el conjunto de datos «{name}» (n = {n} imágenes de {width} × {height} píxeles).</translation>
    </message>
    <message>
        <source>The data set “{name}” (n = {n} rows) was analysed with these inputs: {inputs}.</source>
        <translation>Se analizó el conjunto de datos «{name}» (n = {n} filas) con estas entradas: {inputs}.</translation>
    </message>
    <message>
        <source>The distance at which a neuron&apos;s output falls to a half. Automatic makes neighbours overlap.</source>
        <translation>La distancia a la que la salida de una neurona se reduce a la mitad. En automático las vecinas se solapan.</translation>
    </message>
    <message>
        <source>The epoch must be from 0 to {last}.</source>
        <translation>La época debe estar entre 0 y {last}.</translation>
    </message>
    <message>
        <source>The figure is on the clipboard.</source>
        <translation>La figura está en el portapapeles.</translation>
    </message>
    <message>
        <source>The file does not give the map&apos;s shape. Set the rows and the columns first.</source>
        <translation>El archivo no indica la forma del mapa. Fija antes las filas y las columnas.</translation>
    </message>
    <message>
        <source>The file holds NUL characters: it is damaged, is not text, or needs --encoding.</source>
        <translation>El archivo contiene caracteres NUL: está dañado, no es texto o necesita --encoding.</translation>
    </message>
    <message>
        <source>The file holds no network.</source>
        <translation>El archivo no contiene ninguna red.</translation>
    </message>
    <message>
        <source>The file is cut short, damaged, or not in the {kind} format.</source>
        <translation>El archivo está cortado o dañado, o no tiene formato {kind}.</translation>
    </message>
    <message>
        <source>The file is empty.</source>
        <translation>El archivo está vacío.</translation>
    </message>
    <message>
        <source>The file is not text in the encoding {name}. Choose another (--encoding).</source>
        <translation>El archivo no es texto con la codificación {name}. Elige otra (--encoding).</translation>
    </message>
    <message>
        <source>The file is over the limit of {n} bytes.</source>
        <translation>El archivo supera el límite de {n} bytes.</translation>
    </message>
    <message>
        <source>The file stops in the middle of row {row}: it seems cut short.</source>
        <translation>El archivo termina a mitad de la fila {row}: parece cortado.</translation>
    </message>
    <message>
        <source>The file unpacks to more than the limit of {n} bytes.</source>
        <translation>Descomprimido, el archivo supera el límite de {n} bytes.</translation>
    </message>
    <message>
        <source>The file&apos;s networks are open. It holds matrices too, which you can import as data.</source>
        <translation>Se han abierto las redes del archivo. También contiene matrices, que puedes importar como datos.</translation>
    </message>
    <message>
        <source>The filters in each block, such as 32, 64. A block is a convolution and a 2×2 max-pooling.</source>
        <translation>Los filtros de cada bloque, por ejemplo 32, 64. Un bloque es una convolución y un submuestreo por máximo de 2×2.</translation>
    </message>
    <message>
        <source>The first {n} are listed</source>
        <translation>Se muestran las {n} primeras</translation>
    </message>
    <message>
        <source>The first {n} rows; the rest are being read</source>
        <translation>Las primeras {n} filas; se está leyendo el resto</translation>
    </message>
    <message>
        <source>The folder has over {most} files. Choose a smaller one.</source>
        <translation>La carpeta tiene más de {most} archivos. Elige una más pequeña.</translation>
    </message>
    <message>
        <source>The header row is counted from 1; 0 means no header.</source>
        <translation>La fila de encabezado se cuenta desde 1; 0 indica que no hay.</translation>
    </message>
    <message>
        <source>The image</source>
        <translation>La imagen</translation>
    </message>
    <message>
        <source>The image size must be from {low} to {high}.</source>
        <translation>El tamaño de imagen debe estar entre {low} y {high}.</translation>
    </message>
    <message>
        <source>The information that clusters and classes share, from 0 to 1.</source>
        <translation>La información que comparten grupos y clases, de 0 a 1.</translation>
    </message>
    <message>
        <source>The inputs are the pictures, of {w} × {h} pixels.</source>
        <translation>Las entradas son las imágenes, de {w} × {h} píxeles.</translation>
    </message>
    <message>
        <source>The inputs of “{name}” have no names, so the data must have exactly as many input columns: {n}. It has {given}.</source>
        <translation>Las entradas de «{name}» no tienen nombre, así que los datos deben tener otras tantas columnas de entrada: {n}. Tienen {given}.</translation>
    </message>
    <message>
        <source>The inputs were not scaled.</source>
        <translation>Las entradas no se escalaron.</translation>
    </message>
    <message>
        <source>The key “{key}” is missing.</source>
        <translation>Falta la clave «{key}».</translation>
    </message>
    <message>
        <source>The key “{key}” is unknown. Use one of {keys}.</source>
        <translation>No se reconoce la clave «{key}». Usa una de estas: {keys}.</translation>
    </message>
    <message>
        <source>The kind must be one of {kinds}.</source>
        <translation>El tipo debe ser uno de estos: {kinds}.</translation>
    </message>
    <message>
        <source>The known class</source>
        <translation>La clase conocida</translation>
    </message>
    <message>
        <source>The last action did not finish. Your work is still open, and you can save it.</source>
        <translation>La última acción no ha terminado. Tu trabajo sigue abierto y puedes guardarlo.</translation>
    </message>
    <message>
        <source>The last {n}</source>
        <translation>Las {n} últimas</translation>
    </message>
    <message>
        <source>The map is too large for its data: {idle} of its {n} neurons win no row.</source>
        <translation>El mapa es demasiado grande para sus datos: {idle} de sus {n} neuronas no ganan ninguna fila.</translation>
    </message>
    <message>
        <source>The map is twisted: neurons that are far apart on it answer to similar rows.</source>
        <translation>El mapa está retorcido: neuronas alejadas en él responden a filas parecidas.</translation>
    </message>
    <message>
        <source>The map should have {n} neurons, but the file has {found}.</source>
        <translation>El mapa debería tener {n} neuronas, pero el archivo tiene {found}.</translation>
    </message>
    <message>
        <source>The map&apos;s height. One row makes a chain. Automatic gives about 5√N neurons in all.</source>
        <translation>El alto del mapa. Con una fila es una cadena. En automático hay unas 5√N neuronas en total.</translation>
    </message>
    <message>
        <source>The map&apos;s width. Automatic follows the shape of the data.</source>
        <translation>El ancho del mapa. En automático sigue la forma de los datos.</translation>
    </message>
    <message>
        <source>The matrix in line {line} joins parts of {few} and {many} values. Check for a lost number, and end a line that continues with “...”.</source>
        <translation>La matriz de la línea {line} une partes de {few} y {many} valores. Mira si falta algún número, y termina con «...» las líneas que continúan.</translation>
    </message>
    <message>
        <source>The mean distance from a row to its nearest neuron.</source>
        <translation>La distancia media de una fila a su neurona más cercana.</translation>
    </message>
    <message>
        <source>The method must be one of {names}.</source>
        <translation>El método debe ser uno de estos: {names}.</translation>
    </message>
    <message>
        <source>The model ({kind}) was fitted in Neural Workbench {version} with these settings: {settings}.</source>
        <translation>El modelo ({kind}) se ajustó en Neural Workbench {version} con esta configuración: {settings}.</translation>
    </message>
    <message>
        <source>The model ({kind}) was imported into Neural Workbench {version}.</source>
        <translation>El modelo ({kind}) se importó en Neural Workbench {version}.</translation>
    </message>
    <message>
        <source>The model overfits: it does much better on its training rows than on others.</source>
        <translation>El modelo sobreajusta: le va mucho mejor con sus filas de entrenamiento que con otras.</translation>
    </message>
    <message>
        <source>The model underfits: even on its training rows it has {share} % of the error of a guess that ignores the inputs.</source>
        <translation>El modelo subajusta: incluso en sus filas de entrenamiento tiene el {share}&#xa0;% del error de una predicción que ignora las entradas.</translation>
    </message>
    <message>
        <source>The most centres that a growing network adds. The others are solved in one epoch.</source>
        <translation>El máximo de centros que añade una red creciente. Las demás se resuelven en una época.</translation>
    </message>
    <message>
        <source>The most epochs to run. Training ends sooner when nothing moves.</source>
        <translation>El máximo de épocas. El entrenamiento acaba antes si nada se mueve.</translation>
    </message>
    <message>
        <source>The most images behind each step.</source>
        <translation>El máximo de imágenes con que se calcula cada paso.</translation>
    </message>
    <message>
        <source>The most questions on the way to a leaf. Automatic sets no limit.</source>
        <translation>El máximo de preguntas hasta llegar a una hoja. En automático no hay límite.</translation>
    </message>
    <message>
        <source>The most stable clusters, or the finest ones.</source>
        <translation>Los grupos más estables o los más finos.</translation>
    </message>
    <message>
        <source>The name cannot be empty.</source>
        <translation>El nombre no puede estar vacío.</translation>
    </message>
    <message>
        <source>The name of a network file must end in one of {suffixes}.</source>
        <translation>El nombre de un archivo de red debe tener una de estas terminaciones: {suffixes}.</translation>
    </message>
    <message>
        <source>The name of a project must end in .wbproj, and {path} does not.</source>
        <translation>El nombre de un proyecto debe terminar en .wbproj, y {path} no termina así.</translation>
    </message>
    <message>
        <source>The name of a table must end in one of {suffixes}.</source>
        <translation>El nombre de una tabla debe tener una de estas terminaciones: {suffixes}.</translation>
    </message>
    <message>
        <source>The name “{name}” is already in use.</source>
        <translation>El nombre «{name}» ya está en uso.</translation>
    </message>
    <message>
        <source>The natural logarithm was taken of {names}.</source>
        <translation>Se tomó el logaritmo natural de {names}.</translation>
    </message>
    <message>
        <source>The nearest neuron moves toward a sample of its class, and away from any other.</source>
        <translation>La neurona más cercana se acerca a las muestras de su clase y se aleja de las demás.</translation>
    </message>
    <message>
        <source>The nearest other cluster, {k}</source>
        <translation>El otro grupo más cercano, el {k}</translation>
    </message>
    <message>
        <source>The neighbourhood</source>
        <translation>La vecindad</translation>
    </message>
    <message>
        <source>The network does not train on sample {n}. Choose another.</source>
        <translation>La red no se entrena con la muestra {n}. Elige otra.</translation>
    </message>
    <message>
        <source>The network had no data at this epoch. Go to a later one.</source>
        <translation>La red no tenía datos en esta época. Ve a una posterior.</translation>
    </message>
    <message>
        <source>The network has no column names, so its inputs are taken in order: {names}.</source>
        <translation>La red no tiene nombres de columna, así que sus entradas se toman por orden: {names}.</translation>
    </message>
    <message>
        <source>The network makes no mistake in the set “{name}”.</source>
        <translation>La red no comete ningún fallo en el conjunto «{name}».</translation>
    </message>
    <message>
        <source>The network overfits. After epoch {epoch} the validation loss rose from {best} to {last}, while the training loss went on falling.</source>
        <translation>La red sobreajusta. Tras la época {epoch}, la pérdida de validación ha subido de {best} a {last}, mientras la de entrenamiento seguía bajando.</translation>
    </message>
    <message>
        <source>The network sees each input as (value − offset) / scale.</source>
        <translation>La red ve cada entrada como (valor − origen) / escala.</translation>
    </message>
    <message>
        <source>The network “{name}” cannot be opened. {reason}</source>
        <translation>No se puede abrir la red «{name}». {reason}</translation>
    </message>
    <message>
        <source>The network “{name}” is damaged or incomplete.</source>
        <translation>La red «{name}» está dañada o incompleta.</translation>
    </message>
    <message>
        <source>The network&apos;s answer</source>
        <translation>La respuesta de la red</translation>
    </message>
    <message>
        <source>The networks differ in columns, scaling or metric, so distances have different units.</source>
        <translation>Las redes difieren en columnas, escala o métrica, así que las distancias tienen unidades distintas.</translation>
    </message>
    <message>
        <source>The networks differ in their targets or their validation rows.</source>
        <translation>Las redes difieren en sus objetivos o en sus filas de validación.</translation>
    </message>
    <message>
        <source>The neurons in each hidden layer, such as 20, 10. Empty gives a single layer.</source>
        <translation>Las neuronas de cada capa oculta, por ejemplo 20, 10. Si se deja vacío, hay una sola capa.</translation>
    </message>
    <message>
        <source>The neurons of the dense layer before the output. With 0 there is no such layer.</source>
        <translation>Las neuronas de la capa densa anterior a la salida. Con 0 no hay tal capa.</translation>
    </message>
    <message>
        <source>The neurons were then clustered ({method}, k = {k}).</source>
        <translation>Después se agruparon las neuronas ({method}, k = {k}).</translation>
    </message>
    <message>
        <source>The next epoch starts from μ = {mu}.</source>
        <translation>La época siguiente parte de μ = {mu}.</translation>
    </message>
    <message>
        <source>The option {name} must be one of {choices}.</source>
        <translation>La opción {name} debe ser una de estas: {choices}.</translation>
    </message>
    <message>
        <source>The other rows (n = {n}) had no target.</source>
        <translation>Las demás filas (n = {n}) no tenían objetivo.</translation>
    </message>
    <message>
        <source>The pasted cells do not fit in the table from here.</source>
        <translation>Las celdas pegadas no caben en la tabla a partir de aquí.</translation>
    </message>
    <message>
        <source>The penalty on large output weights. Automatic estimates the best from the training rows.</source>
        <translation>La penalización de los pesos de salida grandes. En automático se estima la mejor con las filas de entrenamiento.</translation>
    </message>
    <message>
        <source>The penalty on the squares of the weights, which keeps them small. With 0 there is none.</source>
        <translation>La penalización sobre los cuadrados de los pesos, que los mantiene pequeños. Con 0 no hay ninguna.</translation>
    </message>
    <message>
        <source>The polynomial&apos;s degree.</source>
        <translation>El grado del polinomio.</translation>
    </message>
    <message>
        <source>The preset must be one of {names}.</source>
        <translation>El preajuste debe ser uno de estos: {names}.</translation>
    </message>
    <message>
        <source>The printed width. The type keeps its size.</source>
        <translation>El ancho impreso. La letra conserva su tamaño.</translation>
    </message>
    <message>
        <source>The process that was training has ended, probably for lack of memory. Use a smaller network, fewer columns or a sample of the rows.</source>
        <translation>El proceso de entrenamiento ha terminado, probablemente por falta de memoria. Usa una red más pequeña, menos columnas o una parte de las filas.</translation>
    </message>
    <message>
        <source>The random seed was {seed}.</source>
        <translation>La semilla aleatoria fue {seed}.</translation>
    </message>
    <message>
        <source>The ratio is above s, so the sample lies in the window.</source>
        <translation>El cociente es mayor que s, así que la muestra cae en la ventana.</translation>
    </message>
    <message>
        <source>The ratio is not above s, so the sample lies outside the window. Nothing moves.</source>
        <translation>El cociente no es mayor que s, así que la muestra cae fuera de la ventana. Nada se mueve.</translation>
    </message>
    <message>
        <source>The result had these measures: {scores}.</source>
        <translation>Se obtuvieron estas medidas: {scores}.</translation>
    </message>
    <message>
        <source>The results are those of epoch {n}.</source>
        <translation>Los resultados corresponden a la época {n}.</translation>
    </message>
    <message>
        <source>The row that names the columns, counted from 1; 0 if there is none.</source>
        <translation>La fila que da nombre a las columnas, contada desde 1; 0 si no hay.</translation>
    </message>
    <message>
        <source>The rows were divided at random (seed {seed}) into {sets}.</source>
        <translation>Las filas se dividieron al azar (semilla {seed}) en {sets}.</translation>
    </message>
    <message>
        <source>The rows were divided at random (seed {seed}), stratified by class, into {sets}.</source>
        <translation>Las filas se dividieron al azar (semilla {seed}), estratificando por clase, en {sets}.</translation>
    </message>
    <message>
        <source>The run was altered by hand ({changes}); the settings given are the last.</source>
        <translation>El entrenamiento se modificó a mano ({changes}); la configuración indicada es la última.</translation>
    </message>
    <message>
        <source>The same seed gives the same data.</source>
        <translation>La misma semilla da los mismos datos.</translation>
    </message>
    <message>
        <source>The samples behind each step. With 1 the weights change after every sample.</source>
        <translation>Las muestras con que se calcula cada paso. Con 1 los pesos cambian tras cada muestra.</translation>
    </message>
    <message>
        <source>The scaling must be one of {names}.</source>
        <translation>La escala debe ser una de estas: {names}.</translation>
    </message>
    <message>
        <source>The score on the test set stays hidden unless you add --show-test.</source>
        <translation>El resultado en el conjunto de prueba queda oculto salvo que añadas --show-test.</translation>
    </message>
    <message>
        <source>The separator must be one character, such as “;”.</source>
        <translation>El separador debe ser un solo carácter, como «;».</translation>
    </message>
    <message>
        <source>The set “{name}” has no rows to score.</source>
        <translation>El conjunto «{name}» no tiene filas que evaluar.</translation>
    </message>
    <message>
        <source>The sheet “{name}” was read. Others that hold something: {others}.</source>
        <translation>Se ha leído la hoja «{name}». Otras con contenido: {others}.</translation>
    </message>
    <message>
        <source>The side of each filter, in pixels.</source>
        <translation>El lado de cada filtro, en píxeles.</translation>
    </message>
    <message>
        <source>The sign {sign} was dropped from “{name}”; its numbers are as written.</source>
        <translation>Se ha quitado el signo {sign} de «{name}»; sus números quedan tal como están escritos.</translation>
    </message>
    <message>
        <source>The silhouette is not defined: it needs at least two clusters.</source>
        <translation>La silueta no está definida: necesita al menos dos grupos.</translation>
    </message>
    <message>
        <source>The size of Adam&apos;s steps.</source>
        <translation>El tamaño de los pasos de Adam.</translation>
    </message>
    <message>
        <source>The size of each step. Automatic is 0.01, or less where that would be unstable.</source>
        <translation>El tamaño de cada paso. En automático es 0,01, o menos si ese valor fuera inestable.</translation>
    </message>
    <message>
        <source>The size of the labels, as printed.</source>
        <translation>El tamaño de los rótulos, una vez impresos.</translation>
    </message>
    <message>
        <source>The standard deviation of the noise that is added to the scaled inputs during training.</source>
        <translation>La desviación típica del ruido que se suma a las entradas escaladas durante el entrenamiento.</translation>
    </message>
    <message>
        <source>The standard deviation of the noise.</source>
        <translation>La desviación típica del ruido.</translation>
    </message>
    <message>
        <source>The starting weights have empty cells.</source>
        <translation>Los pesos iniciales tienen celdas vacías.</translation>
    </message>
    <message>
        <source>The starting weights must be {rows} rows of {cols} numbers.</source>
        <translation>Los pesos iniciales deben ser {rows} filas de {cols} números.</translation>
    </message>
    <message>
        <source>The sum of squares falls from {before} to {after}.</source>
        <translation>La suma de cuadrados baja de {before} a {after}.</translation>
    </message>
    <message>
        <source>The table changed in the meantime, so this edit was not made.</source>
        <translation>La tabla ha cambiado entretanto, así que este cambio no se ha hecho.</translation>
    </message>
    <message>
        <source>The table has {n} columns; the limit is {most}.</source>
        <translation>La tabla tiene {n} columnas; el límite es {most}.</translation>
    </message>
    <message>
        <source>The table is over the limit of {n} cells.</source>
        <translation>La tabla supera el límite de {n} celdas.</translation>
    </message>
    <message>
        <source>The table shows {n} of {total}.</source>
        <translation>En la tabla aparecen {n} de {total}.</translation>
    </message>
    <message>
        <source>The targets are in scaled units.</source>
        <translation>Los objetivos están en unidades escaladas.</translation>
    </message>
    <message>
        <source>The test result is hidden. Show it from the Evaluate tab.</source>
        <translation>El resultado de prueba está oculto. Muéstralo desde la pestaña Evaluar.</translation>
    </message>
    <message>
        <source>The test set has not been opened, so its result is not in this report.</source>
        <translation>El conjunto de prueba no se ha abierto, así que su resultado no figura en este informe.</translation>
    </message>
    <message>
        <source>The training rows have only one class. At least two are needed.</source>
        <translation>Las filas de entrenamiento tienen una sola clase. Hacen falta al menos dos.</translation>
    </message>
    <message>
        <source>Hidden neurons</source>
        <translation>Neuronas ocultas</translation>
    </message>
    <message>
        <source>--seed must be from 0 to {n}.</source>
        <translation>--seed debe estar entre 0 y {n}.</translation>
    </message>
    <message>
        <source>--table applies to figures only.</source>
        <translation>--table solo se aplica a las figuras.</translation>
    </message>
    <message>
        <source>--time goes with --split time, or with a time-series network.</source>
        <translation>--time se usa con --split time o con una red de series temporales.</translation>
    </message>
    <message>
        <source>1 month</source>
        <translation>1 mes</translation>
    </message>
    <message>
        <source>1 working day</source>
        <translation>1 día laborable</translation>
    </message>
    <message>
        <source>95 % confidence limits</source>
        <translation>Límites de confianza del 95 %</translation>
    </message>
    <message>
        <source>A Hopfield network starts from given states: sim(net, {Q, steps}, {}, {A}).</source>
        <translation>Una red de Hopfield parte de unos estados dados: sim(net, {Q, steps}, {}, {A}).</translation>
    </message>
    <message>
        <source>A Hopfield network takes up to {most} inputs, not {n}.</source>
        <translation>Una red de Hopfield admite hasta {most} entradas, no {n}.</translation>
    </message>
    <message>
        <source>A character code must be from 0 to 65535.</source>
        <translation>El código de un carácter debe estar entre 0 y 65535.</translation>
    </message>
    <message>
        <source>A condition is expected, such as x &gt; 0.</source>
        <translation>Se espera una condición, como x &gt; 0.</translation>
    </message>
    <message>
        <source>A correlation needs at least two numeric columns.</source>
        <translation>Una correlación necesita al menos dos columnas numéricas.</translation>
    </message>
    <message>
        <source>A date is expected. Write it in quotes and year first, as in &apos;2020-01-31&apos;.</source>
        <translation>Se espera una fecha. Escríbela entre comillas y con el año primero, como en &apos;2020-01-31&apos;.</translation>
    </message>
    <message>
        <source>A date is not a number. Write dates in quotes, as in &apos;2020-01-31&apos;.</source>
        <translation>Una fecha no es un número. Escribe las fechas entre comillas, como en &apos;2020-01-31&apos;.</translation>
    </message>
    <message>
        <source>A delay may appear only once in a list.</source>
        <translation>Un retardo solo puede aparecer una vez en la lista.</translation>
    </message>
    <message>
        <source>A derived column cannot use {names} over all rows: new rows would get other values. Write the number instead, or use the network&apos;s scaling.</source>
        <translation>Una columna derivada no puede usar {names} sobre todas las filas: las filas nuevas tendrían otros valores. Escribe el número, o usa la escala de la red.</translation>
    </message>
    <message>
        <source>A forecast needs the earlier rows of the series.</source>
        <translation>Un pronóstico necesita las filas anteriores de la serie.</translation>
    </message>
    <message>
        <source>A forecast of {steps} steps needs the inputs of its first {n}, and step {step} lacks some.</source>
        <translation>Un pronóstico de {steps} pasos necesita las entradas de los {n} primeros, y en el paso {step} falta alguna.</translation>
    </message>
    <message>
        <source>A forecast reads the last {n} time steps of the series, and some of their values are missing.</source>
        <translation>Un pronóstico lee los últimos {n} pasos de la serie, y faltan algunos de sus valores.</translation>
    </message>
    <message>
        <source>A formula is limited to {n} characters.</source>
        <translation>Una fórmula está limitada a {n} caracteres.</translation>
    </message>
    <message>
        <source>A lab may have up to {n} figures.</source>
        <translation>Una práctica puede tener hasta {n} figuras.</translation>
    </message>
    <message>
        <source>A lab must be a text file of up to {n} bytes.</source>
        <translation>Una práctica debe ser un archivo de texto de hasta {n} bytes.</translation>
    </message>
    <message>
        <source>A layer must have at least one neuron.</source>
        <translation>Una capa debe tener al menos una neurona.</translation>
    </message>
    <message>
        <source>A list of values can only follow “in”. Write decimals with a point.</source>
        <translation>Una lista de valores solo puede ir después de «in». Escribe los decimales con punto.</translation>
    </message>
    <message>
        <source>A multilayer perceptron in which each layer reads the inputs and every earlier layer.</source>
        <translation>Un perceptrón multicapa en el que cada capa recibe las entradas y todas las capas anteriores.</translation>
    </message>
    <message>
        <source>A network with feedback takes its targets as preparets(net, X, {}, T).</source>
        <translation>Una red con realimentación recibe sus objetivos como preparets(net, X, {}, T).</translation>
    </message>
    <message>
        <source>A plot may have up to {n} lines.</source>
        <translation>Una gráfica puede tener hasta {n} líneas.</translation>
    </message>
    <message>
        <source>A recurrent network needs a hidden layer.</source>
        <translation>Una red recurrente necesita una capa oculta.</translation>
    </message>
    <message>
        <source>A search along the direction d finds the step length α.</source>
        <translation>Una búsqueda a lo largo de la dirección d encuentra la longitud del paso α.</translation>
    </message>
    <message>
        <source>A single neuron draws only straight boundaries, so more epochs cannot help.</source>
        <translation>Una sola neurona solo traza fronteras rectas, así que más épocas no sirven.</translation>
    </message>
    <message>
        <source>A single number is expected, not a {size} array.</source>
        <translation>Se espera un solo número, no una matriz de {size}.</translation>
    </message>
    <message>
        <source>A step has no derivative for {trainer} to follow. Choose gradient descent.</source>
        <translation>Un escalón no tiene derivada que el método «{trainer}» pueda seguir. Elige el descenso del gradiente.</translation>
    </message>
    <message>
        <source>A step that multiplies the loss by more than this is discarded.</source>
        <translation>Se descarta el paso que multiplica la pérdida por más de este valor.</translation>
    </message>
    <message>
        <source>A straight boundary separates the classes, so the perceptron will find one in more epochs.</source>
        <translation>Una frontera recta separa las clases, así que el perceptrón encontrará una con más épocas.</translation>
    </message>
    <message>
        <source>A table has no view “{name}”. It has {names}.</source>
        <translation>Una tabla no tiene la vista «{name}». Tiene {names}.</translation>
    </message>
    <message>
        <source>A time series cannot be scaled to unit length.</source>
        <translation>Una serie temporal no se puede escalar a longitud unidad.</translation>
    </message>
    <message>
        <source>A time series cannot be split at random or by group, since the network would train on the future of its held-out rows. Hold out the latest rows, or none.</source>
        <translation>Una serie temporal no se puede dividir al azar ni por grupos, porque la red se entrenaría con el futuro de las filas reservadas. Reserva las filas más recientes, o ninguna.</translation>
    </message>
    <message>
        <source>A time-delay network in which every layer also reads earlier steps of the previous one.</source>
        <translation>Una red con retardos en la que cada capa lee también pasos anteriores de la capa previa.</translation>
    </message>
    <message>
        <source>A time-series network is scored on the rows whose delays are filled, and so is its baseline.</source>
        <translation>Una red de series temporales se evalúa en las filas que tienen todos sus retardos, igual que su referencia.</translation>
    </message>
    <message>
        <source>A value of class {name} is not supported here.</source>
        <translation>Aquí no se admite un valor de clase {name}.</translation>
    </message>
    <message>
        <source>ADALINE</source>
        <translation>ADALINE</translation>
    </message>
    <message>
        <source>Adaptation</source>
        <translation>Adaptación</translation>
    </message>
    <message>
        <source>Adaptive filter</source>
        <translation>Filtro adaptativo</translation>
    </message>
    <message>
        <source>Adaptive rate</source>
        <translation>Factor adaptativo</translation>
    </message>
    <message>
        <source>Adaptive rate with momentum</source>
        <translation>Factor adaptativo con momento</translation>
    </message>
    <message>
        <source>Add a hidden layer</source>
        <translation>Añadir una capa oculta</translation>
    </message>
    <message>
        <source>Add noise</source>
        <translation>Añadir ruido</translation>
    </message>
    <message>
        <source>After each sample</source>
        <translation>Tras cada muestra</translation>
    </message>
    <message>
        <source>All at once</source>
        <translation>Todas a la vez</translation>
    </message>
    <message>
        <source>All weights and biases share the learning rate that was set last.</source>
        <translation>Todos los pesos y sesgos comparten el último factor de aprendizaje asignado.</translation>
    </message>
    <message>
        <source>Also stop when an epoch lowers the error by less than this fraction.</source>
        <translation>Para también cuando una época reduce el error en menos de esta fracción.</translation>
    </message>
    <message>
        <source>Columns shown: {n} of {total}</source>
        <translation>Columnas mostradas: {n} de {total}</translation>
    </message>
    <message>
        <source>Further rows (n = {n}) had been removed by hand.</source>
        <translation>Se habían eliminado a mano otras filas (n = {n}).</translation>
    </message>
    <message>
        <source>Gaussian noise</source>
        <translation>Ruido gaussiano</translation>
    </message>
    <message>
        <source>Generalised regression network (GRNN)</source>
        <translation>Red de regresión generalizada (GRNN)</translation>
    </message>
    <message>
        <source>Give at least one input delay or feedback delay.</source>
        <translation>Indica al menos un retardo de entrada o de realimentación.</translation>
    </message>
    <message>
        <source>Give at least one layer delay.</source>
        <translation>Indica al menos un retardo de capa.</translation>
    </message>
    <message>
        <source>Goal reached</source>
        <translation>Error alcanzado</translation>
    </message>
    <message>
        <source>Gradient</source>
        <translation>Gradiente</translation>
    </message>
    <message>
        <source>Hebb</source>
        <translation>Hebb</translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation>Histograma</translation>
    </message>
    <message>
        <source>Hold the inputs at their last values</source>
        <translation>Mantener las entradas en su último valor</translation>
    </message>
    <message>
        <source>Holes in the time axis: {n}. Their time steps count as missing values.</source>
        <translation>Huecos en el eje de tiempo: {n}. Sus pasos cuentan como valores ausentes.</translation>
    </message>
    <message>
        <source>Hopfield network</source>
        <translation>Red de Hopfield</translation>
    </message>
    <message>
        <source>How many distinct patterns the network was given.</source>
        <translation>Cuántos patrones distintos recibió la red.</translation>
    </message>
    <message>
        <source>How much each weight changes in the first epoch.</source>
        <translation>Cuánto cambia cada peso en la primera época.</translation>
    </message>
    <message>
        <source>How the weights are computed. Hebb&apos;s rule holds only a few patterns, which must be unlike each other. The other two also hold similar ones.</source>
        <translation>Cómo se calculan los pesos. La regla de Hebb solo retiene unos pocos patrones, que deben ser muy distintos entre sí. Las otras dos también retienen patrones parecidos.</translation>
    </message>
    <message>
        <source>If neurons change one at a time, the energy never rises. All at once, they may oscillate.</source>
        <translation>Si las neuronas cambian de una en una, la energía nunca sube. Todas a la vez, pueden oscilar.</translation>
    </message>
    <message>
        <source>In an open loop, the last input must equal the targets. Use preparets.</source>
        <translation>En lazo abierto, la última entrada debe ser igual a los objetivos. Usa preparets.</translation>
    </message>
    <message>
        <source>In random order</source>
        <translation>Al azar</translation>
    </message>
    <message>
        <source>Initial step</source>
        <translation>Paso inicial</translation>
    </message>
    <message>
        <source>Initial λ</source>
        <translation>λ inicial</translation>
    </message>
    <message>
        <source>Initial μ</source>
        <translation>μ inicial</translation>
    </message>
    <message>
        <source>Input delays</source>
        <translation>Retardos de entrada</translation>
    </message>
    <message>
        <source>Insert a column</source>
        <translation>Insertar una columna</translation>
    </message>
    <message>
        <source>Insert a function</source>
        <translation>Insertar una función</translation>
    </message>
    <message>
        <source>Inverse of {name}</source>
        <translation>Inverso de {name}</translation>
    </message>
    <message>
        <source>Inverted pixels</source>
        <translation>Píxeles invertidos</translation>
    </message>
    <message>
        <source>Inverted values (%)</source>
        <translation>Valores invertidos (%)</translation>
    </message>
    <message>
        <source>It stays as it was, on the earlier data. {reason}</source>
        <translation>Queda como estaba, con los datos anteriores. {reason}</translation>
    </message>
    <message>
        <source>Keep the rows where</source>
        <translation>Conservar las filas con</translation>
    </message>
    <message>
        <source>Keep the rows where {formula} (rows removed: {n})</source>
        <translation>Conservar las filas con {formula} (filas quitadas: {n})</translation>
    </message>
    <message>
        <source>Lag (time steps)</source>
        <translation>Desfase (pasos)</translation>
    </message>
    <message>
        <source>Lag {lag}: {value}</source>
        <translation>Desfase {lag}: {value}</translation>
    </message>
    <message>
        <source>Lags</source>
        <translation>Desfases</translation>
    </message>
    <message>
        <source>Last epoch reached</source>
        <translation>Última época</translation>
    </message>
    <message>
        <source>Layer delays</source>
        <translation>Retardos de capa</translation>
    </message>
    <message>
        <source>Layer recurrent</source>
        <translation>Capas recurrentes</translation>
    </message>
    <message>
        <source>Layer {n}: {neurons}</source>
        <translation>Capa {n}: {neurons}</translation>
    </message>
    <message>
        <source>Least squares</source>
        <translation>Mínimos cuadrados</translation>
    </message>
    <message>
        <source>Least squares solves for the weights with the least Σe². Z has a row (p, 1) for each sample, and t holds their targets.</source>
        <translation>Mínimos cuadrados calcula los pesos con el menor Σe². Z tiene una fila (p, 1) por muestra, y t contiene sus objetivos.</translation>
    </message>
    <message>
        <source>Letters</source>
        <translation>Letras</translation>
    </message>
    <message>
        <source>Line {line}: {statement}: {message}</source>
        <translation>Línea {line}: {statement}: {message}</translation>
    </message>
    <message>
        <source>Linear neurons descend their squared error by the Widrow–Hoff (LMS) rule.</source>
        <translation>Neuronas lineales reducen su error cuadrático con la regla de Widrow–Hoff (LMS).</translation>
    </message>
    <message>
        <source>Log all</source>
        <translation>Log a todas</translation>
    </message>
    <message>
        <source>Loop</source>
        <translation>Lazo</translation>
    </message>
    <message>
        <source>MAE</source>
        <translation>MAE</translation>
    </message>
    <message>
        <source>Mackey–Glass series</source>
        <translation>Serie de Mackey–Glass</translation>
    </message>
    <message>
        <source>Matlab lab</source>
        <translation>Práctica de Matlab</translation>
    </message>
    <message>
        <source>Matlab&apos;s design</source>
        <translation>Diseño de Matlab</translation>
    </message>
    <message>
        <source>Maximum loss increase</source>
        <translation>Alza máxima de pérdida</translation>
    </message>
    <message>
        <source>Maximum step</source>
        <translation>Paso máximo</translation>
    </message>
    <message>
        <source>Maximum μ</source>
        <translation>μ máximo</translation>
    </message>
    <message>
        <source>Maximum μ reached</source>
        <translation>μ máximo</translation>
    </message>
    <message>
        <source>Mean bias</source>
        <translation>Sesgo medio</translation>
    </message>
    <message>
        <source>Minimum gradient</source>
        <translation>Gradiente mínimo</translation>
    </message>
    <message>
        <source>Minimum gradient reached</source>
        <translation>Gradiente mínimo</translation>
    </message>
    <message>
        <source>Minimum step reached</source>
        <translation>Paso mínimo</translation>
    </message>
    <message>
        <source>Most steps</source>
        <translation>Máximo de pasos</translation>
    </message>
    <message>
        <source>Move the decision line</source>
        <translation>Mover la recta de decisión</translation>
    </message>
    <message>
        <source>Move the step</source>
        <translation>Mover el paso</translation>
    </message>
    <message>
        <source>Move the step down</source>
        <translation>Bajar el paso</translation>
    </message>
    <message>
        <source>Move the step up</source>
        <translation>Subir el paso</translation>
    </message>
    <message>
        <source>Multiplies a weight&apos;s step when its derivative changes sign.</source>
        <translation>Multiplica el paso de un peso cuando su derivada cambia de signo.</translation>
    </message>
    <message>
        <source>Multiplies a weight&apos;s step while its derivative keeps its sign.</source>
        <translation>Multiplica el paso de un peso mientras su derivada conserva el signo.</translation>
    </message>
    <message>
        <source>Multiplies the learning rate after a discarded step.</source>
        <translation>Multiplica la tasa de aprendizaje tras un paso descartado.</translation>
    </message>
    <message>
        <source>Multiplies the learning rate after a step that lowers the loss.</source>
        <translation>Multiplica la tasa de aprendizaje tras un paso que reduce la pérdida.</translation>
    </message>
    <message>
        <source>Multiplies μ after a step that lowers the loss.</source>
        <translation>Multiplica μ tras un paso que reduce la pérdida.</translation>
    </message>
    <message>
        <source>Multiplies μ after a trial step that does not lower the loss.</source>
        <translation>Multiplica μ tras un paso de prueba que no reduce la pérdida.</translation>
    </message>
    <message>
        <source>NAR</source>
        <translation>NAR</translation>
    </message>
    <message>
        <source>NARX</source>
        <translation>NARX</translation>
    </message>
    <message>
        <source>NARX, closed loop</source>
        <translation>NARX en lazo cerrado</translation>
    </message>
    <message>
        <source>NaN cannot be converted to a logical value.</source>
        <translation>NaN no se puede convertir en un valor lógico.</translation>
    </message>
    <message>
        <source>Name one of these datasets: {names}.</source>
        <translation>Indica uno de estos conjuntos de datos: {names}.</translation>
    </message>
    <message>
        <source>Natural logarithm</source>
        <translation>Logaritmo natural</translation>
    </message>
    <message>
        <source>Neuron {n}</source>
        <translation>Neurona {n}</translation>
    </message>
    <message>
        <source>Neurons changed</source>
        <translation>Neuronas cambiadas</translation>
    </message>
    <message>
        <source>New columns: {names}. Rows with a missing value in them: {n}.</source>
        <translation>Columnas nuevas: {names}. Filas con algún valor ausente en ellas: {n}.</translation>
    </message>
    <message>
        <source>Plots and reports show a column&apos;s label; files and formulas use its name.
Type {source} to get {label}.</source>
        <translation>Los gráficos y los informes muestran el rótulo de cada columna; los archivos y las fórmulas usan su nombre.
Escribe {source} para obtener {label}.</translation>
    </message>
    <message>
        <source>Skipped, as not data: row {rows} (“{text}”).</source>
        <translation>Se omite, por no contener datos: fila {rows} («{text}»).</translation>
    </message>
    <message>
        <source>Some rows (n = {n}) had been added by hand.</source>
        <translation>Algunas filas (n = {n}) se habían añadido a mano.</translation>
    </message>
    <message>
        <source>Sweeping on a cluster needs Dask. Run {command} in the project&apos;s folder.</source>
        <translation>El barrido en un clúster necesita Dask. Ejecuta {command} en la carpeta del proyecto.</translation>
    </message>
    <message>
        <source>The clusters had these measures: {scores}.</source>
        <translation>Los grupos obtuvieron estas medidas: {scores}.</translation>
    </message>
    <message>
        <source>The map had these measures: {scores}.</source>
        <translation>El mapa obtuvo estas medidas: {scores}.</translation>
    </message>
    <message>
        <source>The transformation log({shift} + x) was applied to {names}.</source>
        <translation>Se aplicó la transformación log({shift} + x) a {names}.</translation>
    </message>
    <message>
        <source>The two nearest neurons move if just one has the sample&apos;s class and the sample lies in the window between them: that one toward it, and the other away.</source>
        <translation>Las dos neuronas más cercanas se mueven si solo una es de la clase de la muestra y esta cae en la ventana entre ambas: esa se acerca y la otra se aleja.</translation>
    </message>
    <message>
        <source>The typical error on the validation rows, in the target&apos;s units.</source>
        <translation>El error típico en las filas de validación, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The typical error, in the target&apos;s units.</source>
        <translation>El error típico, en las unidades del objetivo.</translation>
    </message>
    <message>
        <source>The update</source>
        <translation>La actualización</translation>
    </message>
    <message>
        <source>The validation and test rows played no part in the scaling.</source>
        <translation>Las filas de validación y de prueba no intervinieron en el escalado.</translation>
    </message>
    <message>
        <source>The validation rows must have the same targets as the training rows.</source>
        <translation>Las filas de validación deben tener los mismos objetivos que las de entrenamiento.</translation>
    </message>
    <message>
        <source>The variance between clusters over the variance within them.</source>
        <translation>La varianza entre grupos dividida por la varianza dentro de ellos.</translation>
    </message>
    <message>
        <source>The weight of “{name}” must be above 0.</source>
        <translation>El peso de «{name}» debe ser mayor que 0.</translation>
    </message>
    <message>
        <source>The weights are those of epoch {n}, where the validation loss was lowest.</source>
        <translation>Los pesos son los de la época {n}, en la que la pérdida de validación fue mínima.</translation>
    </message>
    <message>
        <source>The weights change after each batch of {n} samples.</source>
        <translation>Los pesos cambian tras cada lote de {n} muestras.</translation>
    </message>
    <message>
        <source>The weights do not fit the inputs. {problem}</source>
        <translation>Los pesos no encajan con las entradas. {problem}</translation>
    </message>
    <message>
        <source>The weights need one row per neuron and one column per input ({n}), not {given}.</source>
        <translation>Los pesos necesitan una fila por neurona y una columna por entrada ({n}), no {given}.</translation>
    </message>
    <message>
        <source>The window</source>
        <translation>La ventana</translation>
    </message>
    <message>
        <source>The winner and its neighbours move</source>
        <translation>Se mueven la ganadora y sus vecinas</translation>
    </message>
    <message>
        <source>The workbook has a password. Save a copy without one.</source>
        <translation>El libro tiene contraseña. Guarda una copia sin ella.</translation>
    </message>
    <message>
        <source>The {n} variables that differ most</source>
        <translation>Las {n} variables que más difieren</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>Tema</translation>
    </message>
    <message>
        <source>There are no rows of data.</source>
        <translation>No hay filas de datos.</translation>
    </message>
    <message>
        <source>There are no training images.</source>
        <translation>No hay imágenes de entrenamiento.</translation>
    </message>
    <message>
        <source>There are only {n} distinct neurons, too few for {k} clusters.</source>
        <translation>No hay bastantes neuronas distintas para {k} grupos: solo {n}.</translation>
    </message>
    <message>
        <source>There are only {n} distinct rows in {rows} sample(s), too few for {k} clusters.</source>
        <translation>No hay bastantes filas distintas para {k} grupos: solo {n} de {rows}.</translation>
    </message>
    <message>
        <source>There are too many groups for a table. A map can be clustered, under Analyse ▸ Clusters.</source>
        <translation>Hay demasiados grupos para una tabla. Un mapa se puede agrupar en Analizar ▸ Grupos.</translation>
    </message>
    <message>
        <source>There are too many weights to draw in the cells. Use the component planes.</source>
        <translation>Hay demasiados pesos para dibujarlos en las celdas. Usa los planos de componentes.</translation>
    </message>
    <message>
        <source>There are {n} classes, and each needs a neuron of its own.</source>
        <translation>Hay {n} clases, y cada una necesita su propia neurona.</translation>
    </message>
    <message>
        <source>There are {rows} rows but {n} labels.</source>
        <translation>Hay {rows} filas, pero {n} etiquetas.</translation>
    </message>
    <message>
        <source>There is a tie among {n}, and it goes to the lowest number.</source>
        <translation>Hay un empate entre {n}, y gana el número más bajo.</translation>
    </message>
    <message>
        <source>There is already a column “{name}”.</source>
        <translation>Ya hay una columna «{name}».</translation>
    </message>
    <message>
        <source>There is no Dask scheduler at “{address}”: {error}</source>
        <translation>No hay ningún planificador Dask en «{address}»: {error}</translation>
    </message>
    <message>
        <source>There is no file {path}.</source>
        <translation>No existe el archivo {path}.</translation>
    </message>
    <message>
        <source>There is no header</source>
        <translation>No hay encabezado</translation>
    </message>
    <message>
        <source>There is no other cluster, so the silhouette is not defined.</source>
        <translation>No hay otro grupo, así que la silueta no está definida.</translation>
    </message>
    <message>
        <source>There is no sheet “{name}”. The sheets are {names}.</source>
        <translation>No existe la hoja «{name}». Las hojas son {names}.</translation>
    </message>
    <message>
        <source>There is no sign of overfitting, underfitting or divergence.</source>
        <translation>No hay indicios de sobreajuste, subajuste ni divergencia.</translation>
    </message>
    <message>
        <source>There is no variable {name}. The variables are {names}.</source>
        <translation>No existe la variable {name}. Las variables son {names}.</translation>
    </message>
    <message>
        <source>There is not enough memory for this.</source>
        <translation>No hay memoria suficiente para esto.</translation>
    </message>
    <message>
        <source>There is not enough memory to read the file.</source>
        <translation>No hay memoria suficiente para leer el archivo.</translation>
    </message>
    <message>
        <source>These are the largest {n} of {total} clusters.</source>
        <translation>Estos son los {n} grupos más grandes de un total de {total}.</translation>
    </message>
    <message>
        <source>These are the scores of an earlier epoch.</source>
        <translation>Estos son los resultados de una época anterior.</translation>
    </message>
    <message>
        <source>These images would take {needed} GB, and the limit is {most} GB. Choose a smaller image size or fewer images.</source>
        <translation>Estas imágenes ocuparían {needed} GB, y el límite es de {most} GB. Elige un tamaño menor o menos imágenes.</translation>
    </message>
    <message>
        <source>These results are for earlier settings.</source>
        <translation>Estos resultados son de ajustes anteriores.</translation>
    </message>
    <message>
        <source>These set variables in ways that are not read, so the data may differ from Matlab&apos;s: {statements}.</source>
        <translation>Estas instrucciones asignan variables de un modo que no se interpreta, así que los datos pueden diferir de los de Matlab: {statements}.</translation>
    </message>
    <message>
        <source>They are shared among the classes by their sizes. Automatic gives a few to each class.</source>
        <translation>Se reparten entre las clases según su tamaño. En automático cada clase recibe unas pocas.</translation>
    </message>
    <message>
        <source>This data is images. Choose a convolutional network for it.</source>
        <translation>Estos datos son imágenes. Elige una red convolucional.</translation>
    </message>
    <message>
        <source>This export also writes {name}, which already exists. Replace it?</source>
        <translation>Esta exportación escribe también {name}, que ya existe. ¿Quieres reemplazarlo?</translation>
    </message>
    <message>
        <source>This export would also replace {path}. Move it, or choose another name.</source>
        <translation>Esta exportación reemplazaría también {path}. Muévelo o elige otro nombre.</translation>
    </message>
    <message>
        <source>This is Octave&apos;s own text format. Save the data again with “save -v7”.</source>
        <translation>Este es el formato de texto propio de Octave. Vuelve a guardar los datos con «save -v7».</translation>
    </message>
    <message>
        <source>This is a web page or a document, not a table. Save the data as CSV.</source>
        <translation>Esto es una página web o un documento, no una tabla. Guarda los datos como CSV.</translation>
    </message>
    <message>
        <source>This kind cannot start from given weights: {kind}.</source>
        <translation>Este tipo no puede partir de unos pesos dados: {kind}.</translation>
    </message>
    <message>
        <source>This lesson</source>
        <translation>Esta lección</translation>
    </message>
    <message>
        <source>This method finds its own number of clusters.</source>
        <translation>Este método determina por sí mismo el número de grupos.</translation>
    </message>
    <message>
        <source>This method makes no random choices, so it has no seed to vary.</source>
        <translation>Este método no decide nada al azar, así que no tiene semilla que variar.</translation>
    </message>
    <message>
        <source>This method standardises the targets, and the output layer with them.</source>
        <translation>Este método tipifica los objetivos, y con ellos la capa de salida.</translation>
    </message>
    <message>
        <source>This needs about {needed} GB of memory, and {free} GB are free. Use a smaller network, fewer columns or a sample of the rows.</source>
        <translation>Esto necesita unos {needed} GB de memoria, y hay {free} GB libres. Usa una red más pequeña, menos columnas o una parte de las filas.</translation>
    </message>
    <message>
        <source>This network</source>
        <translation>Esta red</translation>
    </message>
    <message>
        <source>This network came without data. Choose Network ▸ Use other data to see or train it on yours.</source>
        <translation>Esta red ha llegado sin datos. Elige Red ▸ Usar otros datos para verla o entrenarla con los tuyos.</translation>
    </message>
    <message>
        <source>This network cannot leave empty cells out. Fill them, or drop their rows.</source>
        <translation>Esta red no puede omitir las celdas vacías. Rellénalas o descarta sus filas.</translation>
    </message>
    <message>
        <source>This network has no data. Choose Network ▸ Use other data first.</source>
        <translation>Esta red no tiene datos. Elige antes Red ▸ Usar otros datos.</translation>
    </message>
    <message>
        <source>This network has no rows to describe.</source>
        <translation>Esta red no tiene filas que describir.</translation>
    </message>
    <message>
        <source>This network has no seed, so a script cannot repeat it.</source>
        <translation>Esta red no tiene semilla, así que un script no puede repetirla.</translation>
    </message>
    <message>
        <source>This network has no targets to be scored against.</source>
        <translation>Esta red no tiene objetivos con los que evaluarla.</translation>
    </message>
    <message>
        <source>This network has no view “{name}”. It has {names}.</source>
        <translation>Esta red no tiene la vista «{name}». Tiene {names}.</translation>
    </message>
    <message>
        <source>This network takes images, and the data has none.</source>
        <translation>Esta red recibe imágenes, y en los datos no hay ninguna.</translation>
    </message>
    <message>
        <source>This table leaves the test rows out.</source>
        <translation>Esta tabla no incluye las filas de prueba.</translation>
    </message>
    <message>
        <source>This version has no algorithm called “{name}”.</source>
        <translation>Esta versión no tiene ningún algoritmo llamado «{name}».</translation>
    </message>
    <message>
        <source>Three species find their own zones.</source>
        <translation>Tres especies encuentran cada una su zona.</translation>
    </message>
    <message>
        <source>Threshold</source>
        <translation>Umbral</translation>
    </message>
    <message>
        <source>Tick the networks to compare.</source>
        <translation>Marca las redes que quieras comparar.</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>Línea de tiempo</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>Título</translation>
    </message>
    <message>
        <source>To add a lesson to this list, put its file in {folder}</source>
        <translation>Para añadir una lección a esta lista, pon su archivo en {folder}</translation>
    </message>
    <message>
        <source>To train this network, the data needs a label with {n} classes.</source>
        <translation>Para entrenar esta red, los datos necesitan una etiqueta con {n} clases.</translation>
    </message>
    <message>
        <source>To train this network, the data needs one numeric target per output. Outputs: {n}.</source>
        <translation>Para entrenar esta red, los datos necesitan un objetivo numérico por salida. Salidas: {n}.</translation>
    </message>
    <message>
        <source>Tolerance</source>
        <translation>Tolerancia</translation>
    </message>
    <message>
        <source>Topographic error</source>
        <translation>Error topográfico</translation>
    </message>
    <message>
        <source>Topology</source>
        <translation>Topología</translation>
    </message>
    <message>
        <source>Trails</source>
        <translation>Estelas</translation>
    </message>
    <message>
        <source>Train</source>
        <translation>Entrenar</translation>
    </message>
    <message>
        <source>Train a network on a data file and save it in a project.</source>
        <translation>Entrena una red con un archivo de datos y la guarda en un proyecto.</translation>
    </message>
    <message>
        <source>Train for longer</source>
        <translation>Entrenar más</translation>
    </message>
    <message>
        <source>Train for more epochs.</source>
        <translation>Entrena durante más épocas.</translation>
    </message>
    <message>
        <source>Train further</source>
        <translation>Seguir entrenando</translation>
    </message>
    <message>
        <source>Train on more rows.</source>
        <translation>Entrena con más filas.</translation>
    </message>
    <message>
        <source>Train the blocks in bfloat16 where the hardware has it. Answers are still worked in float32.</source>
        <translation>Entrena los bloques en bfloat16 si el equipo lo admite. Las respuestas se siguen calculando en float32.</translation>
    </message>
    <message>
        <source>Train with many settings and compare the results.</source>
        <translation>Entrena con muchas configuraciones y compara los resultados.</translation>
    </message>
    <message>
        <source>Train {name}</source>
        <translation>Entrenar {name}</translation>
    </message>
    <message>
        <source>Trained further</source>
        <translation>Más entrenamiento</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>Entrenamiento</translation>
    </message>
    <message>
        <source>Training accuracy</source>
        <translation>Acierto de entrenamiento</translation>
    </message>
    <message>
        <source>Training diverged in epoch {epoch}. Lower the learning rate or scale the data. The last good weights are kept.</source>
        <translation>El entrenamiento ha divergido en la época {epoch}. Baja el factor de aprendizaje o escala los datos. Se conservan los últimos pesos válidos.</translation>
    </message>
    <message>
        <source>Training diverges: the training loss is higher than it was at the start.</source>
        <translation>El entrenamiento diverge: la pérdida de entrenamiento es mayor que al principio.</translation>
    </message>
    <message>
        <source>Training failed: {error}</source>
        <translation>El entrenamiento ha fallado: {error}</translation>
    </message>
    <message>
        <source>Training has not finished, so these scores will still change.</source>
        <translation>El entrenamiento no ha terminado, así que estos resultados aún cambiarán.</translation>
    </message>
    <message>
        <source>Training has not settled: the error was still falling when the epochs ran out.</source>
        <translation>El entrenamiento no se ha estabilizado: el error seguía bajando al acabarse las épocas.</translation>
    </message>
    <message>
        <source>Training images</source>
        <translation>Imágenes de entrenamiento</translation>
    </message>
    <message>
        <source>Training is stuck in a poor optimum: a better grouping would lower the error by {share} %.</source>
        <translation>El entrenamiento se ha atascado en un mal óptimo: una agrupación mejor reduciría el error un {share}&#xa0;%.</translation>
    </message>
    <message>
        <source>Training loss</source>
        <translation>Pérdida de entrenamiento</translation>
    </message>
    <message>
        <source>Training rows</source>
        <translation>Filas de entrenamiento</translation>
    </message>
    <message>
        <source>Training rows: {n}</source>
        <translation>Filas de entrenamiento: {n}</translation>
    </message>
    <message>
        <source>Tree of clusters</source>
        <translation>Árbol de grupos</translation>
    </message>
    <message>
        <source>Trivial baseline</source>
        <translation>Referencia trivial</translation>
    </message>
    <message>
        <source>True positive rate</source>
        <translation>Tasa de verdaderos positivos</translation>
    </message>
    <message>
        <source>Try a more flexible model, or inputs that say more about the target.</source>
        <translation>Prueba un modelo más flexible, o entradas que digan más sobre el objetivo.</translation>
    </message>
    <message>
        <source>Try another learning rate.</source>
        <translation>Prueba otro factor de aprendizaje.</translation>
    </message>
    <message>
        <source>Try another spread.</source>
        <translation>Prueba otra anchura.</translation>
    </message>
    <message>
        <source>Two columns</source>
        <translation>Dos columnas</translation>
    </message>
    <message>
        <source>Two plots each</source>
        <translation>Dos gráficos por red</translation>
    </message>
    <message>
        <source>Type size (pt)</source>
        <translation>Letra (pt)</translation>
    </message>
    <message>
        <source>Type the sample&apos;s values first.</source>
        <translation>Escribe antes los valores de la muestra.</translation>
    </message>
    <message>
        <source>Typed sample</source>
        <translation>Muestra escrita</translation>
    </message>
    <message>
        <source>U-matrix</source>
        <translation>Matriz U</translation>
    </message>
    <message>
        <source>U-matrix with links</source>
        <translation>Matriz U con enlaces</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>Deshacer</translation>
    </message>
    <message>
        <source>Undo reverses the refresh, but not the files that it wrote.</source>
        <translation>Deshacer revierte la actualización, pero no los archivos escritos.</translation>
    </message>
    <message>
        <source>Unit length</source>
        <translation>Longitud 1</translation>
    </message>
    <message>
        <source>Unit step</source>
        <translation>Escalón</translation>
    </message>
    <message>
        <source>Units of the coordinates</source>
        <translation>Unidades de las coordenadas</translation>
    </message>
    <message>
        <source>Until the map is clustered, each neuron counts as a cluster.</source>
        <translation>Hasta que se agrupe el mapa, cada neurona cuenta como un grupo.</translation>
    </message>
    <message>
        <source>Untitled</source>
        <translation>Sin título</translation>
    </message>
    <message>
        <source>Unusual rows</source>
        <translation>Filas anómalas</translation>
    </message>
    <message>
        <source>Use a preset</source>
        <translation>Usar un preajuste</translation>
    </message>
    <message>
        <source>Use fewer hidden neurons.</source>
        <translation>Usa menos neuronas ocultas.</translation>
    </message>
    <message>
        <source>Use fewer neurons</source>
        <translation>Usar menos neuronas</translation>
    </message>
    <message>
        <source>Use fewer neurons.</source>
        <translation>Usa menos neuronas.</translation>
    </message>
    <message>
        <source>Use more hidden neurons.</source>
        <translation>Usa más neuronas ocultas.</translation>
    </message>
    <message>
        <source>Use more neurons.</source>
        <translation>Usa más neuronas.</translation>
    </message>
    <message>
        <source>Use other data</source>
        <translation>Usar otros datos</translation>
    </message>
    <message>
        <source>Use the automatic size</source>
        <translation>Usar el tamaño automático</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>Validación</translation>
    </message>
    <message>
        <source>Validation F1</source>
        <translation>F1 de validación</translation>
    </message>
    <message>
        <source>Validation RMSE</source>
        <translation>RMSE de validación</translation>
    </message>
    <message>
        <source>Validation R²</source>
        <translation>R² de validación</translation>
    </message>
    <message>
        <source>Validation accuracy</source>
        <translation>Acierto de validación</translation>
    </message>
    <message>
        <source>Validation loss</source>
        <translation>Pérdida de validación</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Valor</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>Valores</translation>
    </message>
    <message>
        <source>Variable</source>
        <translation>Variable</translation>
    </message>
    <message>
        <source>Variables read: {names}. Not read: {others}.</source>
        <translation>Variables leídas: {names}. Sin leer: {others}.</translation>
    </message>
    <message>
        <source>Variables: {names}</source>
        <translation>Variables: {names}</translation>
    </message>
    <message>
        <source>Vary another parameter</source>
        <translation>Variar otro parámetro</translation>
    </message>
    <message>
        <source>Version</source>
        <translation>Versión</translation>
    </message>
    <message>
        <source>Versions</source>
        <translation>Versiones</translation>
    </message>
    <message>
        <source>Vertical bar</source>
        <translation>Barra vertical</translation>
    </message>
    <message>
        <source>View</source>
        <translation>Vista</translation>
    </message>
    <message>
        <source>Views&apos; names as titles</source>
        <translation>Titular con la vista</translation>
    </message>
    <message>
        <source>Waiting for the first result…</source>
        <translation>Esperando el primer resultado…</translation>
    </message>
    <message>
        <source>Ward</source>
        <translation>Ward</translation>
    </message>
    <message>
        <source>Ward keeps clusters compact. Single, complete and average merge by the nearest, the furthest and the mean distance between rows. Divisive splits from the top down.</source>
        <translation>Ward mantiene compactos los grupos. Simple, completo y promedio fusionan según la distancia mínima, máxima y media entre filas. Divisivo parte de arriba abajo.</translation>
    </message>
    <message>
        <source>Watch an example</source>
        <translation>Ver un ejemplo</translation>
    </message>
    <message>
        <source>Watch one learn</source>
        <translation>Mira cómo aprende una</translation>
    </message>
    <message>
        <source>Weight</source>
        <translation>Peso</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>Caída de los pesos</translation>
    </message>
    <message>
        <source>Weight profiles</source>
        <translation>Perfiles de los pesos</translation>
    </message>
    <message>
        <source>Weighted by class size</source>
        <translation>Ponderada por clase</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>Pesos</translation>
    </message>
    <message>
        <source>Weights (CSV for a Spanish spreadsheet)</source>
        <translation>Pesos (CSV con coma decimal)</translation>
    </message>
    <message>
        <source>Weights (CSV)</source>
        <translation>Pesos (CSV)</translation>
    </message>
    <message>
        <source>Weights (Matlab)</source>
        <translation>Pesos (Matlab)</translation>
    </message>
    <message>
        <source>Weights (NumPy)</source>
        <translation>Pesos (NumPy)</translation>
    </message>
    <message>
        <source>Weights edited</source>
        <translation>Edición de pesos</translation>
    </message>
    <message>
        <source>Weights must be finite numbers.</source>
        <translation>Los pesos deben ser números finitos.</translation>
    </message>
    <message>
        <source>Weights of epoch {n}</source>
        <translation>Pesos de la época {n}</translation>
    </message>
    <message>
        <source>Welcome</source>
        <translation>Bienvenida</translation>
    </message>
    <message>
        <source>What each hidden neuron does to its net input.</source>
        <translation>Lo que hace cada neurona oculta con su entrada neta.</translation>
    </message>
    <message>
        <source>What sets it apart</source>
        <translation>Qué lo distingue</translation>
    </message>
    <message>
        <source>What to explain</source>
        <translation>Qué explicar</translation>
    </message>
    <message>
        <source>When training ends, early stopping goes back to the best epoch&apos;s weights.</source>
        <translation>Al terminar el entrenamiento, la parada temprana vuelve a los pesos de la mejor época.</translation>
    </message>
    <message>
        <source>Where the hidden neurons sit. k-means and the map also learn from rows that have no target.</source>
        <translation>Dónde se sitúan las neuronas ocultas. k-medias y el mapa aprenden también de las filas sin objetivo.</translation>
    </message>
    <message>
        <source>Where the weights are before the first epoch.</source>
        <translation>Dónde están los pesos antes de la primera época.</translation>
    </message>
    <message>
        <source>Where the weights begin. Samples picks rows at random; Random picks any point in the data&apos;s range.</source>
        <translation>Dónde empiezan los pesos. «Muestras» toma filas al azar; «Aleatorio», cualquier punto del rango de los datos.</translation>
    </message>
    <message>
        <source>Whether a neuron has six neighbours or four.</source>
        <translation>Si cada neurona tiene seis vecinas o cuatro.</translation>
    </message>
    <message>
        <source>Which one wins the starred sample? Click it, or type its number.</source>
        <translation>¿Cuál gana la muestra de la estrella? Haz clic en ella o escribe su número.</translation>
    </message>
    <message>
        <source>Widen the spread.</source>
        <translation>Aumenta la anchura.</translation>
    </message>
    <message>
        <source>Widest line: {weight}</source>
        <translation>Línea más gruesa: {weight}</translation>
    </message>
    <message>
        <source>Width (mm)</source>
        <translation>Ancho (mm)</translation>
    </message>
    <message>
        <source>Window</source>
        <translation>Ventana</translation>
    </message>
    <message>
        <source>Wine</source>
        <translation>Vinos</translation>
    </message>
    <message>
        <source>Winner</source>
        <translation>Ganadora</translation>
    </message>
    <message>
        <source>With cosine distance the samples&apos; directions are averaged; length does not count.</source>
        <translation>Con la distancia del coseno se promedian las direcciones de las muestras; la longitud no cuenta.</translation>
    </message>
    <message>
        <source>With no seed, the next epoch cannot be foreseen. Set a seed first.</source>
        <translation>Sin semilla no se puede prever la época siguiente. Fija antes una semilla.</translation>
    </message>
    <message>
        <source>Without augmentation</source>
        <translation>Sin aumento de datos</translation>
    </message>
    <message>
        <source>Without both training and validation rows, overfitting cannot be judged.</source>
        <translation>Sin filas de entrenamiento y de validación no se puede juzgar el sobreajuste.</translation>
    </message>
    <message>
        <source>Words among numbers</source>
        <translation>Palabras entre números</translation>
    </message>
    <message>
        <source>Worst mistakes</source>
        <translation>Peores fallos</translation>
    </message>
    <message>
        <source>Write --rename as CLUSTER=NAME, not “{text}”.</source>
        <translation>Escribe --rename como CLUSTER=NAME, no «{text}».</translation>
    </message>
    <message>
        <source>Write a range as first:last or first:step:last, not “{text}”.</source>
        <translation>Escribe un intervalo como inicio:fin o inicio:paso:fin, no como «{text}».</translation>
    </message>
    <message>
        <source>Write a saved network&apos;s weights, tables, figures or report.</source>
        <translation>Escribe los pesos, las tablas, las figuras o el informe de una red guardada.</translation>
    </message>
    <message>
        <source>Write again</source>
        <translation>Volver a escribir</translation>
    </message>
    <message>
        <source>Write figures and tables again</source>
        <translation>Volver a escribir figuras y tablas</translation>
    </message>
    <message>
        <source>Write to another file…</source>
        <translation>Escribir en otro archivo…</translation>
    </message>
    <message>
        <source>Write {whole} or {fraction}.</source>
        <translation>Escribe {whole} o {fraction}.</translation>
    </message>
    <message>
        <source>Write “{text}” as NAME=VALUE.</source>
        <translation>Escribe «{text}» como NOMBRE=VALOR.</translation>
    </message>
    <message>
        <source>Write “{text}” as NAME=VALUES.</source>
        <translation>Escribe «{text}» como NOMBRE=VALORES.</translation>
    </message>
    <message>
        <source>Writing</source>
        <translation>Escribiendo</translation>
    </message>
    <message>
        <source>Written again: {names}.</source>
        <translation>Se han vuelto a escribir: {names}.</translation>
    </message>
    <message>
        <source>Wrote {path}. Rows: {n}.</source>
        <translation>Se ha escrito {path}. Filas: {n}.</translation>
    </message>
    <message>
        <source>Wrote {path}: {what}.</source>
        <translation>Se ha escrito {path}: {what}.</translation>
    </message>
    <message>
        <source>X axis label</source>
        <translation>Rótulo del eje X</translation>
    </message>
    <message>
        <source>Y axis label</source>
        <translation>Rótulo del eje Y</translation>
    </message>
    <message>
        <source>You chose number {guess}, but number {winner} wins.</source>
        <translation>Has elegido el número {guess}, pero gana el {winner}.</translation>
    </message>
    <message>
        <source>Your work is recovered. Save it to keep it.</source>
        <translation>Se ha recuperado tu trabajo. Guárdalo para conservarlo.</translation>
    </message>
    <message>
        <source>Z-score</source>
        <translation>Tipificada (z)</translation>
    </message>
    <message>
        <source>Zero the biases</source>
        <translation>Anular los sesgos</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>Ceros</translation>
    </message>
    <message>
        <source>a .wbproj file; if it exists, the network is added to it</source>
        <translation>un archivo .wbproj; si ya existe, se le añade la red</translation>
    </message>
    <message>
        <source>a character, or comma, semicolon, tab or space</source>
        <translation>un carácter, o comma (coma), semicolon (punto y coma), tab (tabulador) o space (espacio)</translation>
    </message>
    <message>
        <source>a column that says train, validation or test</source>
        <translation>una columna que indica entrenamiento, validación o prueba</translation>
    </message>
    <message>
        <source>a column to predict; may be repeated</source>
        <translation>una columna que predecir; se puede repetir</translation>
    </message>
    <message>
        <source>a data file, or a folder of images</source>
        <translation>un archivo de datos o una carpeta de imágenes</translation>
    </message>
    <message>
        <source>a is a sample&apos;s mean distance to the others in its cluster, and b its mean distance to the nearest other cluster. Near 1 it fits well; below 0 it is nearer to the other cluster.</source>
        <translation>a es la distancia media de una muestra a las demás de su grupo, y b su distancia media al otro grupo más cercano. Cerca de 1, encaja bien; por debajo de 0, está más cerca del otro grupo.</translation>
    </message>
    <message>
        <source>a list of numbers</source>
        <translation>una lista de números</translation>
    </message>
    <message>
        <source>a list of rows of numbers, all of one length</source>
        <translation>una lista de filas de números, todas de la misma longitud</translation>
    </message>
    <message>
        <source>a list of tables</source>
        <translation>una lista de tablas</translation>
    </message>
    <message>
        <source>a list of texts in quotes</source>
        <translation>una lista de textos entre comillas</translation>
    </message>
    <message>
        <source>a list of whole numbers</source>
        <translation>una lista de números enteros</translation>
    </message>
    <message>
        <source>a number</source>
        <translation>un número</translation>
    </message>
    <message>
        <source>a number, 0 or more</source>
        <translation>un número, 0 o mayor</translation>
    </message>
    <message>
        <source>a panel&apos;s title; repeat it for the next panel</source>
        <translation>el título de un panel; repítelo para el panel siguiente</translation>
    </message>
    <message>
        <source>a parameter; may be repeated</source>
        <translation>un parámetro; se puede repetir</translation>
    </message>
    <message>
        <source>a project, a Matlab .mat file or a SOM_PAK .cod map</source>
        <translation>un proyecto, un archivo .mat de Matlab o un mapa .cod de SOM_PAK</translation>
    </message>
    <message>
        <source>a project, a data file or a saved network</source>
        <translation>un proyecto, un archivo de datos o una red guardada</translation>
    </message>
    <message>
        <source>a table of names and numbers</source>
        <translation>una tabla de nombres y números</translation>
    </message>
    <message>
        <source>a table of names and values</source>
        <translation>una tabla de nombres y valores</translation>
    </message>
    <message>
        <source>a table of tables</source>
        <translation>una tabla de tablas</translation>
    </message>
    <message>
        <source>a table, or a folder of images</source>
        <translation>una tabla o una carpeta de imágenes</translation>
    </message>
    <message>
        <source>a view&apos;s option; may be repeated</source>
        <translation>una opción de la vista; se puede repetir</translation>
    </message>
    <message>
        <source>a whole number</source>
        <translation>un número entero</translation>
    </message>
    <message>
        <source>a whole number, 0 or more</source>
        <translation>un número entero, 0 o mayor</translation>
    </message>
    <message>
        <source>adapt needs samples, with no missing or infinite values.</source>
        <translation>adapt necesita muestras, sin valores ausentes ni infinitos.</translation>
    </message>
    <message>
        <source>adjusted p</source>
        <translation>p ajustado</translation>
    </message>
    <message>
        <source>alcalinity_of_ash</source>
        <translation>alcalinidad de cenizas</translation>
    </message>
    <message>
        <source>alcohol</source>
        <translation>alcohol</translation>
    </message>
    <message>
        <source>also print the score on the test set</source>
        <translation>muestra también el resultado en el conjunto de prueba</translation>
    </message>
    <message>
        <source>also save this export in the project, so that workbench refresh writes it again</source>
        <translation>guarda también esta exportación en el proyecto, para que workbench refresh la vuelva a escribir</translation>
    </message>
    <message>
        <source>ambiguous option: %(option)s could match %(matches)s</source>
        <translation>opción ambigua: %(option)s podría ser %(matches)s</translation>
    </message>
    <message>
        <source>an input&apos;s weight after scaling</source>
        <translation>el peso de una entrada después del escalado</translation>
    </message>
    <message>
        <source>an installed font</source>
        <translation>una fuente instalada</translation>
    </message>
    <message>
        <source>and {n} more</source>
        <translation>y {n} más</translation>
    </message>
    <message>
        <source>argument %(argument_name)s: %(message)s</source>
        <translation>argumento %(argument_name)s: %(message)s</translation>
    </message>
    <message>
        <source>ash</source>
        <translation>cenizas</translation>
    </message>
    <message>
        <source>automatic</source>
        <translation>automático</translation>
    </message>
    <message>
        <source>best</source>
        <translation>mejor</translation>
    </message>
    <message>
        <source>bias</source>
        <translation>sesgo</translation>
    </message>
    <message>
        <source>blue</source>
        <translation>azul</translation>
    </message>
    <message>
        <source>c is how often a neuron wins; a is 1 for the winner and 0 for the others.</source>
        <translation>c es la frecuencia con que gana una neurona; a vale 1 en la ganadora y 0 en las demás.</translation>
    </message>
    <message>
        <source>category</source>
        <translation>categoría</translation>
    </message>
    <message>
        <source>circle</source>
        <translation>círculo</translation>
    </message>
    <message>
        <source>class</source>
        <translation>clase</translation>
    </message>
    <message>
        <source>class_0</source>
        <translation>clase_0</translation>
    </message>
    <message>
        <source>class_1</source>
        <translation>clase_1</translation>
    </message>
    <message>
        <source>class_2</source>
        <translation>clase_2</translation>
    </message>
    <message>
        <source>cluster</source>
        <translation>grupo</translation>
    </message>
    <message>
        <source>cluster name</source>
        <translation>nombre del grupo</translation>
    </message>
    <message>
        <source>cluster the map&apos;s neurons; auto takes the number with the best silhouette</source>
        <translation>agrupa las neuronas del mapa; auto elige el número con mejor silueta</translation>
    </message>
    <message>
        <source>clusters</source>
        <translation>grupos</translation>
    </message>
    <message>
        <source>color_intensity</source>
        <translation>intensidad de color</translation>
    </message>
    <message>
        <source>column</source>
        <translation>columna</translation>
    </message>
    <message>
        <source>columns</source>
        <translation>columnas</translation>
    </message>
    <message>
        <source>columns to keep out of the inputs</source>
        <translation>columnas que no se usan como entradas</translation>
    </message>
    <message>
        <source>commands:</source>
        <translation>comandos:</translation>
    </message>
    <message>
        <source>comparison</source>
        <translation>comparación</translation>
    </message>
    <message>
        <source>competitive</source>
        <translation>competitiva</translation>
    </message>
    <message>
        <source>cross</source>
        <translation>cruz</translation>
    </message>
    <message>
        <source>date</source>
        <translation>fecha</translation>
    </message>
    <message>
        <source>degrees of freedom</source>
        <translation>grados de libertad</translation>
    </message>
    <message>
        <source>descriptive only: it made the clusters</source>
        <translation>solo descriptivo: se usó para formar los grupos</translation>
    </message>
    <message>
        <source>distance</source>
        <translation>distancia</translation>
    </message>
    <message>
        <source>done</source>
        <translation>hecho</translation>
    </message>
    <message>
        <source>effect</source>
        <translation>efecto</translation>
    </message>
    <message>
        <source>effect size</source>
        <translation>tamaño del efecto</translation>
    </message>
    <message>
        <source>error</source>
        <translation>error</translation>
    </message>
    <message>
        <source>estimated from a sample</source>
        <translation>estimado con una parte de las filas</translation>
    </message>
    <message>
        <source>expected</source>
        <translation>esperado</translation>
    </message>
    <message>
        <source>expected at least one argument</source>
        <translation>necesita al menos un valor</translation>
    </message>
    <message>
        <source>expected counts below 5</source>
        <translation>frecuencias esperadas menores que 5</translation>
    </message>
    <message>
        <source>expected one argument</source>
        <translation>necesita un valor</translation>
    </message>
    <message>
        <source>figures, animations and reports</source>
        <translation>figuras, animaciones e informes</translation>
    </message>
    <message>
        <source>file</source>
        <translation>archivo</translation>
    </message>
    <message>
        <source>filled</source>
        <translation>rellenado</translation>
    </message>
    <message>
        <source>first quartile</source>
        <translation>primer cuartil</translation>
    </message>
    <message>
        <source>fixes which rows are held out (default: 0)</source>
        <translation>fija qué filas se reservan (por defecto: 0)</translation>
    </message>
    <message>
        <source>flavanoids</source>
        <translation>flavonoides</translation>
    </message>
    <message>
        <source>from</source>
        <translation>desde</translation>
    </message>
    <message>
        <source>full</source>
        <translation>máxima</translation>
    </message>
    <message>
        <source>give KIND before --parameters</source>
        <translation>indica KIND antes de --parameters</translation>
    </message>
    <message>
        <source>give auto, or a whole number from 1</source>
        <translation>indica auto o un número entero a partir de 1</translation>
    </message>
    <message>
        <source>given</source>
        <translation>valores dados</translation>
    </message>
    <message>
        <source>green</source>
        <translation>verde</translation>
    </message>
    <message>
        <source>h is 1 within σ = {radius} on the map, and 0 beyond.</source>
        <translation>h vale 1 hasta una distancia σ = {radius} en el mapa, y 0 más allá.</translation>
    </message>
    <message>
        <source>held-out rows, for networks with a target</source>
        <translation>filas reservadas, en las redes con objetivo</translation>
    </message>
    <message>
        <source>hierarchical</source>
        <translation>jerárquico</translation>
    </message>
    <message>
        <source>how a map&apos;s neurons are clustered (default: ward)</source>
        <translation>cómo se agrupan las neuronas de un mapa (por defecto: ward)</translation>
    </message>
    <message>
        <source>how to take a numeric target</source>
        <translation>cómo interpretar un objetivo numérico: clases o valores</translation>
    </message>
    <message>
        <source>hue</source>
        <translation>tono</translation>
    </message>
    <message>
        <source>id</source>
        <translation>id</translation>
    </message>
    <message>
        <source>ignored</source>
        <translation>ignorada</translation>
    </message>
    <message>
        <source>ignored explicit argument %r</source>
        <translation>no admite el valor %r</translation>
    </message>
    <message>
        <source>include the test set, even if it has not been opened</source>
        <translation>incluir el conjunto de prueba, aunque no se haya abierto</translation>
    </message>
    <message>
        <source>input</source>
        <translation>entrada</translation>
    </message>
    <message>
        <source>inputs to take the logarithm of</source>
        <translation>entradas a las que se aplica el logaritmo</translation>
    </message>
    <message>
        <source>invalid %(type)s value: %(value)r</source>
        <translation>valor no válido para el tipo %(type)s: %(value)r</translation>
    </message>
    <message>
        <source>invalid choice: %(value)r (choose from %(choices)s)</source>
        <translation>valor no válido: %(value)r (elige entre %(choices)s)</translation>
    </message>
    <message>
        <source>it is a folder</source>
        <translation>es una carpeta</translation>
    </message>
    <message>
        <source>it must be a whole number from 1 to {most}</source>
        <translation>debe ser un número entero de 1 a {most}</translation>
    </message>
    <message>
        <source>it must be a whole number, 0 or more</source>
        <translation>debe ser un número entero, 0 o mayor</translation>
    </message>
    <message>
        <source>k-distance plot</source>
        <translation>k-distancias</translation>
    </message>
    <message>
        <source>k-means</source>
        <translation>k-medias</translation>
    </message>
    <message>
        <source>k-means in each class</source>
        <translation>k-medias/clase</translation>
    </message>
    <message>
        <source>k-means in steps</source>
        <translation>k-medias paso a paso</translation>
    </message>
    <message>
        <source>k-means++</source>
        <translation>k-medias++</translation>
    </message>
    <message>
        <source>k: how many groups to find.</source>
        <translation>k: cuántos grupos se buscan.</translation>
    </message>
    <message>
        <source>kind</source>
        <translation>tipo</translation>
    </message>
    <message>
        <source>kmeans</source>
        <translation>kmedias</translation>
    </message>
    <message>
        <source>label</source>
        <translation>etiqueta</translation>
    </message>
    <message>
        <source>layer</source>
        <translation>capa</translation>
    </message>
    <message>
        <source>leave an empty cell out, fill it with the mean, or drop its row</source>
        <translation>omitir una celda vacía, rellenarla con la media o descartar su fila</translation>
    </message>
    <message>
        <source>linear</source>
        <translation>lineal</translation>
    </message>
    <message>
        <source>list KIND&apos;s parameters and presets, and exit</source>
        <translation>muestra los parámetros y preajustes de KIND, y termina</translation>
    </message>
    <message>
        <source>list the network&apos;s views and their options</source>
        <translation>enumerar las vistas de la red y sus opciones</translation>
    </message>
    <message>
        <source>log shift</source>
        <translation>suma previa al logaritmo</translation>
    </message>
    <message>
        <source>magnesium</source>
        <translation>magnesio</translation>
    </message>
    <message>
        <source>malic_acid</source>
        <translation>ácido málico</translation>
    </message>
    <message>
        <source>map column</source>
        <translation>columna del mapa</translation>
    </message>
    <message>
        <source>map row</source>
        <translation>fila del mapa</translation>
    </message>
    <message>
        <source>mark the panels with (a), (b) (default: yes)</source>
        <translation>marca los paneles con (a), (b) (por defecto: yes)</translation>
    </message>
    <message>
        <source>mean</source>
        <translation>media</translation>
    </message>
    <message>
        <source>mean Jaccard index</source>
        <translation>índice de Jaccard medio</translation>
    </message>
    <message>
        <source>measure each cluster&apos;s bootstrap stability</source>
        <translation>mide la estabilidad bootstrap de cada grupo</translation>
    </message>
    <message>
        <source>median</source>
        <translation>mediana</translation>
    </message>
    <message>
        <source>method</source>
        <translation>método</translation>
    </message>
    <message>
        <source>name</source>
        <translation>nombre</translation>
    </message>
    <message>
        <source>name a cluster, given by its number or its current name; may be repeated</source>
        <translation>da nombre a un grupo, indicado por su número o su nombre actual; se puede repetir</translation>
    </message>
    <message>
        <source>near the overall mean</source>
        <translation>cerca de la media global</translation>
    </message>
    <message>
        <source>network</source>
        <translation>red</translation>
    </message>
    <message>
        <source>neuron</source>
        <translation>neurona</translation>
    </message>
    <message>
        <source>new</source>
        <translation>nueva</translation>
    </message>
    <message>
        <source>no</source>
        <translation>no</translation>
    </message>
    <message>
        <source>no pairwise tests above {n} clusters</source>
        <translation>sin pruebas por pares con más de {n} grupos</translation>
    </message>
    <message>
        <source>noise</source>
        <translation>ruido</translation>
    </message>
    <message>
        <source>none</source>
        <translation>ninguno</translation>
    </message>
    <message>
        <source>none: this computer</source>
        <translation>ninguno: este equipo</translation>
    </message>
    <message>
        <source>nonflavanoid_phenols</source>
        <translation>fenoles no flavonoides</translation>
    </message>
    <message>
        <source>not allowed with argument %s</source>
        <translation>no se admite junto con %s</translation>
    </message>
    <message>
        <source>not defined</source>
        <translation>no definido</translation>
    </message>
    <message>
        <source>not trained</source>
        <translation>sin entrenar</translation>
    </message>
    <message>
        <source>note</source>
        <translation>nota</translation>
    </message>
    <message>
        <source>number</source>
        <translation>número</translation>
    </message>
    <message>
        <source>od280/od315_of_diluted_wines</source>
        <translation>DO280/DO315</translation>
    </message>
    <message>
        <source>offset</source>
        <translation>origen</translation>
    </message>
    <message>
        <source>one of the arguments %s is required</source>
        <translation>hace falta uno de estos argumentos: %s</translation>
    </message>
    <message>
        <source>one of {choices}</source>
        <translation>uno de estos valores: {choices}</translation>
    </message>
    <message>
        <source>options</source>
        <translation>opciones</translation>
    </message>
    <message>
        <source>other cluster</source>
        <translation>otro grupo</translation>
    </message>
    <message>
        <source>outputs</source>
        <translation>salidas</translation>
    </message>
    <message>
        <source>overall mean</source>
        <translation>media global</translation>
    </message>
    <message>
        <source>p: Kruskal–Wallis test.</source>
        <translation>p: prueba de Kruskal–Wallis.</translation>
    </message>
    <message>
        <source>paused</source>
        <translation>en pausa</translation>
    </message>
    <message>
        <source>permission is denied, or another program has it open</source>
        <translation>no hay permiso, u otro programa lo tiene abierto</translation>
    </message>
    <message>
        <source>petal length (cm)</source>
        <translation>largo pétalo (cm)</translation>
    </message>
    <message>
        <source>petal width (cm)</source>
        <translation>ancho pétalo (cm)</translation>
    </message>
    <message>
        <source>positional arguments</source>
        <translation>argumentos posicionales</translation>
    </message>
    <message>
        <source>predicted {name}</source>
        <translation>predicción de {name}</translation>
    </message>
    <message>
        <source>proanthocyanins</source>
        <translation>proantocianidinas</translation>
    </message>
    <message>
        <source>profiles</source>
        <translation>perfiles</translation>
    </message>
    <message>
        <source>proline</source>
        <translation>prolina</translation>
    </message>
    <message>
        <source>r is the distance from the winner on the map, in cells.</source>
        <translation>r es la distancia a la ganadora en el mapa, en celdas.</translation>
    </message>
    <message>
        <source>reading the data (detected unless given)</source>
        <translation>lectura de los datos (lo que no se indique se detecta)</translation>
    </message>
    <message>
        <source>red</source>
        <translation>rojo</translation>
    </message>
    <message>
        <source>replace the project&apos;s network of the same name</source>
        <translation>reemplaza la red del proyecto que tenga el mismo nombre</translation>
    </message>
    <message>
        <source>resamples</source>
        <translation>remuestras</translation>
    </message>
    <message>
        <source>role</source>
        <translation>papel</translation>
    </message>
    <message>
        <source>row</source>
        <translation>fila</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>filas</translation>
    </message>
    <message>
        <source>run on the Dask cluster at this address</source>
        <translation>ejecuta en el clúster de Dask de esta dirección</translation>
    </message>
    <message>
        <source>runs</source>
        <translation>ejecuciones</translation>
    </message>
    <message>
        <source>runs at a time (default: one per core)</source>
        <translation>ejecuciones simultáneas (por defecto: una por núcleo)</translation>
    </message>
    <message>
        <source>scale</source>
        <translation>escala</translation>
    </message>
    <message>
        <source>score</source>
        <translation>puntuación</translation>
    </message>
    <message>
        <source>seed</source>
        <translation>semilla</translation>
    </message>
    <message>
        <source>seed {n}</source>
        <translation>semilla {n}</translation>
    </message>
    <message>
        <source>selection</source>
        <translation>selección</translation>
    </message>
    <message>
        <source>sepal length (cm)</source>
        <translation>largo sépalo (cm)</translation>
    </message>
    <message>
        <source>sepal width (cm)</source>
        <translation>ancho sépalo (cm)</translation>
    </message>
    <message>
        <source>set</source>
        <translation>conjunto</translation>
    </message>
    <message>
        <source>set apart by</source>
        <translation>se distingue por</translation>
    </message>
    <message>
        <source>setting</source>
        <translation>ajuste</translation>
    </message>
    <message>
        <source>show the version</source>
        <translation>muestra la versión</translation>
    </message>
    <message>
        <source>show this help message and exit</source>
        <translation>muestra esta ayuda y termina</translation>
    </message>
    <message>
        <source>split</source>
        <translation>partición</translation>
    </message>
    <message>
        <source>stability</source>
        <translation>estabilidad</translation>
    </message>
    <message>
        <source>standard deviation</source>
        <translation>desviación típica</translation>
    </message>
    <message>
        <source>start from a preset&apos;s parameters and scaling</source>
        <translation>parte de los parámetros y el escalado de un preajuste</translation>
    </message>
    <message>
        <source>starting weights, from a CSV, NPZ or MAT file</source>
        <translation>pesos iniciales, de un archivo CSV, NPZ o MAT</translation>
    </message>
    <message>
        <source>statistic</source>
        <translation>estadístico</translation>
    </message>
    <message>
        <source>statistics</source>
        <translation>estadísticas</translation>
    </message>
    <message>
        <source>such as utf-8, utf-16 or cp1252</source>
        <translation>por ejemplo, utf-8, utf-16 o cp1252</translation>
    </message>
    <message>
        <source>suggested</source>
        <translation>sugerido</translation>
    </message>
    <message>
        <source>sweep</source>
        <translation>barrido</translation>
    </message>
    <message>
        <source>take words in a column of numbers as missing, or keep the column as text</source>
        <translation>tomar como ausentes las palabras de una columna de números, o dejar la columna como texto</translation>
    </message>
    <message>
        <source>target</source>
        <translation>objetivo</translation>
    </message>
    <message>
        <source>test</source>
        <translation>prueba</translation>
    </message>
    <message>
        <source>text</source>
        <translation>texto</translation>
    </message>
    <message>
        <source>text in quotes</source>
        <translation>un texto entre comillas</translation>
    </message>
    <message>
        <source>text in quotes, or one such text for each language</source>
        <translation>un texto entre comillas, o uno por idioma</translation>
    </message>
    <message>
        <source>the Matlab or NumPy variables to read</source>
        <translation>las variables de Matlab o NumPy que se leen</translation>
    </message>
    <message>
        <source>the decimal mark: point or comma</source>
        <translation>el separador decimal: point (punto) o comma (coma)</translation>
    </message>
    <message>
        <source>the disk is full</source>
        <translation>el disco está lleno</translation>
    </message>
    <message>
        <source>the disk is read-only</source>
        <translation>el disco es de solo lectura</translation>
    </message>
    <message>
        <source>the following arguments are required: %s</source>
        <translation>faltan estos argumentos: %s</translation>
    </message>
    <message>
        <source>the inputs (default: those that inspect shows)</source>
        <translation>las entradas (por defecto: las que muestra inspect)</translation>
    </message>
    <message>
        <source>the language of this help, and of the window from now on</source>
        <translation>el idioma de esta ayuda y, desde ahora, de la ventana</translation>
    </message>
    <message>
        <source>the language of this help, messages, headings and reports</source>
        <translation>el idioma de esta ayuda, los mensajes, los encabezados y los informes</translation>
    </message>
    <message>
        <source>the name of a panel&apos;s colour bar; repeat it for the next panel</source>
        <translation>el nombre de la barra de color de un panel; repítelo para el panel siguiente</translation>
    </message>
    <message>
        <source>the name of a panel&apos;s horizontal axis; repeat it for the next panel</source>
        <translation>el nombre del eje horizontal de un panel; repítelo para el panel siguiente</translation>
    </message>
    <message>
        <source>the name of a panel&apos;s vertical axis; repeat it for the next panel</source>
        <translation>el nombre del eje vertical de un panel; repítelo para el panel siguiente</translation>
    </message>
    <message>
        <source>the network&apos;s name (default: the data&apos;s name and the kind)</source>
        <translation>el nombre de la red (por defecto: el de los datos y el tipo de red)</translation>
    </message>
    <message>
        <source>the number of clusters; auto takes the one with the best silhouette</source>
        <translation>el número de grupos; auto elige el de mejor silueta</translation>
    </message>
    <message>
        <source>the printed height (default: what suits the content)</source>
        <translation>la altura impresa (por defecto: la que convenga al contenido)</translation>
    </message>
    <message>
        <source>the printed width (default: 85, or 175 for several views)</source>
        <translation>la anchura impresa (por defecto: 85, o 175 con varias vistas)</translation>
    </message>
    <message>
        <source>the resolution (default: 300, or 150 for a GIF)</source>
        <translation>la resolución (por defecto: 300, o 150 en un GIF)</translation>
    </message>
    <message>
        <source>the row that names the columns, from 1; 0 for none</source>
        <translation>la fila con los nombres de las columnas, desde 1; 0 si no la hay</translation>
    </message>
    <message>
        <source>the scaling (default: the preset&apos;s, usually zscore)</source>
        <translation>el escalado (por defecto: el del preajuste, normalmente zscore)</translation>
    </message>
    <message>
        <source>the sheet of a workbook, by name or by number from 1</source>
        <translation>la hoja del libro, por su nombre o por su número desde 1</translation>
    </message>
    <message>
        <source>the size of the labels (default: 8)</source>
        <translation>el tamaño de los rótulos (por defecto: 8)</translation>
    </message>
    <message>
        <source>the system does not allow that name</source>
        <translation>el sistema no admite ese nombre</translation>
    </message>
    <message>
        <source>the variables that hold targets or labels</source>
        <translation>las variables que contienen los objetivos o las etiquetas</translation>
    </message>
    <message>
        <source>there is no such file or folder</source>
        <translation>no existe ese archivo o carpeta</translation>
    </message>
    <message>
        <source>third quartile</source>
        <translation>tercer cuartil</translation>
    </message>
    <message>
        <source>times dissolved</source>
        <translation>veces disuelto</translation>
    </message>
    <message>
        <source>title each of several panels with its view&apos;s name (default: yes)</source>
        <translation>si hay varios paneles, titula cada uno con el nombre de su vista (por defecto: yes)</translation>
    </message>
    <message>
        <source>total_phenols</source>
        <translation>fenoles totales</translation>
    </message>
    <message>
        <source>train</source>
        <translation>entrenamiento</translation>
    </message>
    <message>
        <source>train each setting with the seeds 0 to N-1</source>
        <translation>entrena cada configuración con las semillas de 0 a N-1</translation>
    </message>
    <message>
        <source>training (n = {train}), validation (n = {validation}) and test (n = {test}) sets</source>
        <translation>conjuntos de entrenamiento (n = {train}), validación (n = {validation}) y prueba (n = {test})</translation>
    </message>
    <message>
        <source>tree</source>
        <translation>árbol</translation>
    </message>
    <message>
        <source>triangle</source>
        <translation>triángulo</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true o false</translation>
    </message>
    <message>
        <source>unit length</source>
        <translation>longitud 1</translation>
    </message>
    <message>
        <source>unrecognized arguments: %s</source>
        <translation>argumentos desconocidos: %s</translation>
    </message>
    <message>
        <source>unusual</source>
        <translation>anomalías</translation>
    </message>
    <message>
        <source>usage: </source>
        <translation>uso: </translation>
    </message>
    <message>
        <source>use the weights of an earlier epoch</source>
        <translation>usa los pesos de una época anterior</translation>
    </message>
    <message>
        <source>validation</source>
        <translation>validación</translation>
    </message>
    <message>
        <source>value</source>
        <translation>valor</translation>
    </message>
    <message>
        <source>values</source>
        <translation>valores</translation>
    </message>
    <message>
        <source>values to try: n_clusters=2:10, eps=0.1:0.1:0.5 or rows,cols=5x7,8x10; may be repeated</source>
        <translation>valores que probar: n_clusters=2:10, eps=0.1:0.1:0.5 o rows,cols=5x7,8x10; se puede repetir</translation>
    </message>
    <message>
        <source>variable</source>
        <translation>variable</translation>
    </message>
    <message>
        <source>weight</source>
        <translation>peso</translation>
    </message>
    <message>
        <source>what to write, where a format can hold several things (default: the weights, or a figure)</source>
        <translation>qué se escribe, si el formato admite varias cosas (por defecto: los pesos o una figura)</translation>
    </message>
    <message>
        <source>whether each sample is a row or a column</source>
        <translation>si cada muestra es una fila o una columna</translation>
    </message>
    <message>
        <source>which network, if the file holds several</source>
        <translation>qué red, si el archivo contiene varias</translation>
    </message>
    <message>
        <source>which view; repeat it for several in one figure</source>
        <translation>la vista; se puede repetir para reunir varias en una figura</translation>
    </message>
    <message>
        <source>write CSV with semicolons and decimal commas</source>
        <translation>escribe el CSV con punto y coma, y coma decimal</translation>
    </message>
    <message>
        <source>write every row&apos;s result (default), the unusual rows, or the table with filled cells</source>
        <translation>escribe el resultado de cada fila (por defecto), las filas anómalas o la tabla con las celdas rellenadas</translation>
    </message>
    <message>
        <source>write every run&apos;s measures to this file</source>
        <translation>escribe en este archivo las medidas de cada ejecución</translation>
    </message>
    <message>
        <source>write the project&apos;s saved figures and tables again</source>
        <translation>vuelve a escribir las figuras y tablas guardadas en el proyecto</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>sí</translation>
    </message>
    <message>
        <source>{change} at epoch {n}</source>
        <translation>{change} en la época {n}</translation>
    </message>
    <message>
        <source>{code} lies far from the other values of {names}, and may stand for a missing value.</source>
        <translation>{code} queda lejos de los demás valores de {names}, y podría indicar un valor ausente.</translation>
    </message>
    <message>
        <source>{first}–{last} of {n}</source>
        <translation>{first}–{last} de {n}</translation>
    </message>
    <message>
        <source>{kind} has no parameter “{name}”. Its parameters are {names}.</source>
        <translation>{kind} no tiene el parámetro «{name}». Sus parámetros son {names}.</translation>
    </message>
    <message>
        <source>{label} has no effect with the other settings.</source>
        <translation>«{label}» no tiene efecto con los demás ajustes.</translation>
    </message>
    <message>
        <source>{label} must be {expected}, not “{value}”.</source>
        <translation>«{label}» debe ser {expected}, no «{value}».</translation>
    </message>
    <message>
        <source>{measure} (estimate)</source>
        <translation>{measure} (estimación)</translation>
    </message>
    <message>
        <source>{measure} of {target}</source>
        <translation>{measure} de {target}</translation>
    </message>
    <message>
        <source>{names} and {n} more</source>
        <translation>{names} y {n} más</translation>
    </message>
    <message>
        <source>{names} cannot be input and target at once.</source>
        <translation>No se puede ser entrada y objetivo a la vez: {names}.</translation>
    </message>
    <message>
        <source>{name} (AUC {auc})</source>
        <translation>{name} (AUC {auc})</translation>
    </message>
    <message>
        <source>{name} (earlier data)</source>
        <translation>{name} (datos anteriores)</translation>
    </message>
    <message>
        <source>{name} (log scale)</source>
        <translation>{name} (escala log.)</translation>
    </message>
    <message>
        <source>{name} (unit length)</source>
        <translation>{name} (longitud 1)</translation>
    </message>
    <message>
        <source>{name} could not be read as an image. Use a JPEG, PNG, BMP, GIF, TIFF or WebP file.</source>
        <translation>No se ha podido leer {name} como imagen. Usa un archivo JPEG, PNG, BMP, GIF, TIFF o WebP.</translation>
    </message>
    <message>
        <source>{name} from epoch {epoch}</source>
        <translation>{name} desde la época {epoch}</translation>
    </message>
    <message>
        <source>{name} has been changed elsewhere since it was opened here.</source>
        <translation>{name} se ha modificado en otro sitio desde que se abrió aquí.</translation>
    </message>
    <message>
        <source>{name} has the largest output, so it wins.</source>
        <translation>{name}: gana por tener la mayor salida.</translation>
    </message>
    <message>
        <source>{name} holds data, not a map: its first line gives no size.</source>
        <translation>{name} contiene datos, no un mapa: su primera línea no indica el tamaño.</translation>
    </message>
    <message>
        <source>{name} is damaged ({problem}).</source>
        <translation>{name} está dañado ({problem}).</translation>
    </message>
    <message>
        <source>{name} is damaged, or is not a project file.</source>
        <translation>{name} está dañado, o no es un archivo de proyecto.</translation>
    </message>
    <message>
        <source>{name} is from a newer Neural Workbench. Update to open it.</source>
        <translation>{name} es de una versión más reciente de Neural Workbench. Actualiza el programa para abrirlo.</translation>
    </message>
    <message>
        <source>{name} is the nearest, so it wins.</source>
        <translation>{name}: gana por estar más cerca.</translation>
    </message>
    <message>
        <source>{name} must hold one matrix, or one called “weights” or “IW”. It holds {names}.</source>
        <translation>{name} debe contener una sola matriz, o una llamada «weights» o «IW». Contiene {names}.</translation>
    </message>
    <message>
        <source>{neuron} (row {row}, column {column})</source>
        <translation>{neuron} (fila {row}, columna {column})</translation>
    </message>
    <message>
        <source>{n} clusters: silhouette {value}</source>
        <translation>{n} grupos: silueta {value}</translation>
    </message>
    <message>
        <source>{n} epochs/s</source>
        <translation>{n} épocas/s</translation>
    </message>
    <message>
        <source>{n} folds</source>
        <translation>{n} pliegues</translation>
    </message>
    <message>
        <source>{n} mm</source>
        <translation>{n} mm</translation>
    </message>
    <message>
        <source>{n} more epochs</source>
        <translation>{n} épocas más</translation>
    </message>
    <message>
        <source>{n} of {total}</source>
        <translation>{n} de {total}</translation>
    </message>
    <message>
        <source>{option} applies to figures and animations only.</source>
        <translation>{option} solo sirve para figuras y animaciones.</translation>
    </message>
    <message>
        <source>{option} does not apply to this kind: {kind}.</source>
        <translation>{option} no se aplica a este tipo: {kind}.</translation>
    </message>
    <message>
        <source>{option} does not apply to {kind}.</source>
        <translation>{option} no se aplica a {kind}.</translation>
    </message>
    <message>
        <source>{option} must be one of {names}.</source>
        <translation>{option} debe ser uno de estos valores: {names}.</translation>
    </message>
    <message>
        <source>{parameter} (setting)</source>
        <translation>{parameter} (ajuste)</translation>
    </message>
    <message>
        <source>{path} does not hold the weights of {name}. Choose a folder with that network&apos;s {file}.</source>
        <translation>{path} no contiene los pesos de {name}. Elige una carpeta con el {file} de esa red.</translation>
    </message>
    <message>
        <source>{path} is an input of this command. Choose another output.</source>
        <translation>{path} es una entrada de esta orden. Elige otra salida.</translation>
    </message>
    <message>
        <source>{path} is not the file that was exported, or has been edited since. Move it or delete it.</source>
        <translation>{path} no es el archivo que se exportó, o se ha editado después. Muévelo o bórralo.</translation>
    </message>
    <message>
        <source>{path} is outside the project&apos;s folder, and was not exported from this account. Export it once more.</source>
        <translation>{path} está fuera de la carpeta del proyecto y no se exportó desde esta cuenta. Expórtalo una vez más.</translation>
    </message>
    <message>
        <source>{problem} See --list-views.</source>
        <translation>{problem} Consulta --list-views.</translation>
    </message>
    <message>
        <source>{problem} Use --network NAME.</source>
        <translation>{problem} Usa --network NOMBRE.</translation>
    </message>
    <message>
        <source>{score} (trivial baseline {baseline})</source>
        <translation>{score} (referencia trivial {baseline})</translation>
    </message>
    <message>
        <source>{side} × {side} pixels</source>
        <translation>{side} × {side} píxeles</translation>
    </message>
    <message>
        <source>{value} (automatic)</source>
        <translation>{value} (automático)</translation>
    </message>
    <message>
        <source>{value} (detected)</source>
        <translation>{value} (detectado)</translation>
    </message>
    <message>
        <source>{width} × {height} mm</source>
        <translation>{width} × {height} mm</translation>
    </message>
    <message>
        <source>{width} × {height} pixels</source>
        <translation>{width} × {height} píxeles</translation>
    </message>
    <message>
        <source>α in the last epoch.</source>
        <translation>α en la última época.</translation>
    </message>
    <message>
        <source>β: how fast the biases rise for neurons that seldom win. With 0 the biases start at zero.</source>
        <translation>β: la rapidez con que suben los sesgos de las neuronas que ganan poco. Con 0 los sesgos empiezan en cero.</translation>
    </message>
    <message>
        <source>γ: a larger one gives a more winding answer. Automatic is 1 over the inputs&apos; total variance.</source>
        <translation>γ: cuanto mayor, más sinuosa es la respuesta. En automático es 1 entre la varianza total de las entradas.</translation>
    </message>
    <message>
        <source>ε: errors smaller than this many standard deviations of the target cost nothing.</source>
        <translation>ε: los errores menores que este número de desviaciones típicas del objetivo no cuestan nada.</translation>
    </message>
    <message>
        <source>σ in the last epoch. A smaller one fits the data closely; a larger one keeps the map smooth.</source>
        <translation>σ en la última época. Uno pequeño se ciñe a los datos; uno grande mantiene el mapa suave.</translation>
    </message>
    <message>
        <source>χ²</source>
        <translation>χ²</translation>
    </message>
    <message>
        <source>“columns” must give each number in a row a name of its own.</source>
        <translation>«columns» debe dar un nombre distinto a cada número de una fila.</translation>
    </message>
    <message>
        <source>“file” must be in the lesson&apos;s own folder.</source>
        <translation>«file» debe estar en la carpeta de la propia lección.</translation>
    </message>
    <message>
        <source>“size” may be {n} at most.</source>
        <translation>«size» puede valer como mucho {n}.</translation>
    </message>
    <message>
        <source>“{cell}” could have decimals or a thousands mark, and nothing says which.</source>
        <translation>«{cell}» podría llevar decimales o un separador de millares, y nada lo aclara.</translation>
    </message>
    <message>
        <source>“{cell}” is read as thousands, going by the other columns.</source>
        <translation>«{cell}» se lee como millares, a juzgar por las otras columnas.</translation>
    </message>
    <message>
        <source>“{key}” cannot be “{value}”. Use one of {choices}.</source>
        <translation>«{key}» no puede valer «{value}». Usa uno de estos valores: {choices}.</translation>
    </message>
    <message>
        <source>“{key}” must be {what}.</source>
        <translation>«{key}» debe ser {what}.</translation>
    </message>
    <message>
        <source>“{key}” needs a “network” in this step or an earlier one.</source>
        <translation>«{key}» necesita «network» en este paso o en uno anterior.</translation>
    </message>
    <message>
        <source>“{line}” could be two numbers, or one with a decimal comma.</source>
        <translation>«{line}» podría ser dos números, o uno con coma decimal.</translation>
    </message>
    <message>
        <source>“{name}”</source>
        <translation>«{name}»</translation>
    </message>
    <message>
        <source>“{name}” cannot be exported that way. It can be written as {offers}.</source>
        <translation>«{name}» no se puede exportar así. Se puede escribir como {offers}.</translation>
    </message>
    <message>
        <source>“{name}” cannot train on this data. {reason}</source>
        <translation>«{name}» no puede entrenarse con estos datos. {reason}</translation>
    </message>
    <message>
        <source>“{name}” does not make clusters.</source>
        <translation>«{name}» no forma grupos.</translation>
    </message>
    <message>
        <source>“{name}” does not store the names of its classes, and the labels do not show their order.</source>
        <translation>«{name}» no guarda los nombres de sus clases, y las etiquetas no revelan su orden.</translation>
    </message>
    <message>
        <source>“{name}” does not train in epochs.</source>
        <translation>«{name}» no se entrena por épocas.</translation>
    </message>
    <message>
        <source>“{name}” had seen the validation and test rows, so the centres come from a copy that was trained without them.</source>
        <translation>«{name}» había visto las filas de validación y de prueba, así que los centros proceden de una copia entrenada sin ellas.</translation>
    </message>
    <message>
        <source>“{name}” has changed. Choose it to regenerate its networks.</source>
        <translation>«{name}» ha cambiado. Elígelo para regenerar sus redes.</translation>
    </message>
    <message>
        <source>“{name}” has classes that the network lacks: {names}.</source>
        <translation>«{name}» tiene clases que la red no tiene: {names}.</translation>
    </message>
    <message>
        <source>“{name}” has leading zeros, so it is kept as text.</source>
        <translation>«{name}» tiene ceros a la izquierda, así que se conserva como texto.</translation>
    </message>
    <message>
        <source>“{name}” has no category “{value}”.</source>
        <translation>«{name}» no tiene la categoría «{value}».</translation>
    </message>
    <message>
        <source>“{name}” has no epochs of training to animate.</source>
        <translation>«{name}» no tiene épocas de entrenamiento que animar.</translation>
    </message>
    <message>
        <source>“{name}” has no known detection limit, so its cells below it are missing. Give one with --detection-limits.</source>
        <translation>No se conoce el límite de detección de «{name}», así que las celdas por debajo de él quedan ausentes. Indícalo con --detection-limits.</translation>
    </message>
    <message>
        <source>“{name}” has no rows.</source>
        <translation>«{name}» no tiene filas.</translation>
    </message>
    <message>
        <source>“{name}” has no values to train on.</source>
        <translation>«{name}» no tiene valores con los que entrenar.</translation>
    </message>
    <message>
        <source>“{name}” has no weights yet. Train it first.</source>
        <translation>«{name}» aún no tiene pesos. Entrénala antes.</translation>
    </message>
    <message>
        <source>“{name}” has not been trained yet.</source>
        <translation>«{name}» aún no se ha entrenado.</translation>
    </message>
    <message>
        <source>“{name}” has too many different values to count.</source>
        <translation>«{name}» tiene demasiados valores distintos para contarlos.</translation>
    </message>
    <message>
        <source>“{name}” has {n} categories; an input needs 1 to {most}.</source>
        <translation>«{name}» tiene {n} categorías; una entrada debe tener entre 1 y {most}.</translation>
    </message>
    <message>
        <source>“{name}” has {n} different values. Choose a column with at most {most}.</source>
        <translation>«{name}» tiene {n} valores distintos. Elige una columna con {most} como mucho.</translation>
    </message>
    <message>
        <source>“{name}” holds codes that only look like numbers, so it is kept as text.</source>
        <translation>«{name}» contiene códigos que solo parecen números, así que se conserva como texto.</translation>
    </message>
    <message>
        <source>“{name}” holds measurements, not classes. Choose a network that predicts values.</source>
        <translation>«{name}» contiene mediciones, no clases. Elige una red que prediga valores.</translation>
    </message>
    <message>
        <source>“{name}” holds no images. Put each class&apos;s images in a subfolder.</source>
        <translation>«{name}» no contiene imágenes. Pon las de cada clase en una subcarpeta.</translation>
    </message>
    <message>
        <source>“{name}” holds numbers, but some cells are not numbers: {n}, such as {cells}.</source>
        <translation>«{name}» contiene números, pero algunas celdas no lo son: {n}, como {cells}.</translation>
    </message>
    <message>
        <source>“{name}” holds text or dates. Inputs must be numbers or categories.</source>
        <translation>«{name}» contiene texto o fechas. Las entradas deben ser números o categorías.</translation>
    </message>
    <message>
        <source>“{name}” holds {share} % of the variance, so the other columns hardly count.</source>
        <translation>«{name}» acapara el {share}&#xa0;% de la varianza, así que las demás columnas apenas cuentan.</translation>
    </message>
    <message>
        <source>“{name}” holds {value} in row {row}, which has no logarithm.</source>
        <translation>«{name}» contiene {value} en la fila {row}, que no tiene logaritmo.</translation>
    </message>
    <message>
        <source>“{name}” holds {value}, which has no logarithm.</source>
        <translation>«{name}» contiene {value}, que no tiene logaritmo.</translation>
    </message>
    <message>
        <source>“{name}” holds “{value}” in row {row}, which is not a usable number.</source>
        <translation>«{name}» contiene «{value}» en la fila {row}, que no es un número utilizable.</translation>
    </message>
    <message>
        <source>“{name}” is from the earlier data.</source>
        <translation>«{name}» procede de los datos anteriores.</translation>
    </message>
    <message>
        <source>“{name}” is kept as text: its date format, {format}, is not supported.</source>
        <translation>«{name}» se conserva como texto: su formato de fecha, {format}, no se admite.</translation>
    </message>
    <message>
        <source>“{name}” is kept as text: the year of {cell} is in doubt.</source>
        <translation>«{name}» se conserva como texto: el año de {cell} es dudoso.</translation>
    </message>
    <message>
        <source>“{name}” is kept as text: {cell} could start with the day or the month. Set the date order (--date-order) to read it as dates.</source>
        <translation>«{name}» se conserva como texto: {cell} podría empezar por el día o por el mes. Indica el orden (--date-order) para leerla como fechas.</translation>
    </message>
    <message>
        <source>“{name}” is kept as text: {cell} could start with the year. Set the date order (--date-order) to read it as dates.</source>
        <translation>«{name}» se conserva como texto: {cell} podría empezar por el año. Indica el orden (--date-order) para leerla como fechas.</translation>
    </message>
    <message>
        <source>“{name}” is not a map. Use workbench train with --clusters.</source>
        <translation>«{name}» no es un mapa. Usa workbench train con --clusters.</translation>
    </message>
    <message>
        <source>“{name}” is not a text encoding.</source>
        <translation>«{name}» no es una codificación de texto.</translation>
    </message>
    <message>
        <source>“{name}” is not in this project.</source>
        <translation>«{name}» no está en este proyecto.</translation>
    </message>
    <message>
        <source>“{name}” is not linearly separable from the other classes.</source>
        <translation>«{name}» no es linealmente separable de las demás clases.</translation>
    </message>
    <message>
        <source>“{name}” is not supported with these arguments.</source>
        <translation>«{name}» no se admite con estos argumentos.</translation>
    </message>
    <message>
        <source>“{name}” is not supported with this number of arguments: {n}.</source>
        <translation>«{name}» no se admite con este número de argumentos: {n}.</translation>
    </message>
    <message>
        <source>“{name}” is not supported with this number of outputs: {n}.</source>
        <translation>«{name}» no se admite con este número de salidas: {n}.</translation>
    </message>
    <message>
        <source>“{name}” is undefined, because line {line} did not run.</source>
        <translation>«{name}» no está definida, porque la línea {line} no se ejecutó.</translation>
    </message>
    <message>
        <source>“{name}” is {rows} × {columns}, which does not fit {n} samples. Check the variables and the orientation.</source>
        <translation>«{name}» es de {rows} × {columns}, lo que no encaja con {n} muestras. Revisa las variables y la orientación.</translation>
    </message>
    <message>
        <source>“{name}” lacks these inputs: {names}.</source>
        <translation>A «{name}» le faltan estas entradas: {names}.</translation>
    </message>
    <message>
        <source>“{name}” mixes numbers and words, so it is kept as text.</source>
        <translation>«{name}» mezcla números y palabras, así que se conserva como texto.</translation>
    </message>
    <message>
        <source>“{name}” must be a number of at least 0.</source>
        <translation>«{name}» debe ser un número mayor o igual que 0.</translation>
    </message>
    <message>
        <source>“{name}” must be from 1 to {n}.</source>
        <translation>«{name}» debe estar entre 1 y {n}.</translation>
    </message>
    <message>
        <source>“{name}” must have only numbers, and as many in every line.</source>
        <translation>«{name}» debe contener solo números, y la misma cantidad en cada línea.</translation>
    </message>
    <message>
        <source>“{name}” must say train, validation or test in every row, not {values}.</source>
        <translation>«{name}» debe decir entrenamiento, validación o prueba en todas las filas, no {values}.</translation>
    </message>
    <message>
        <source>“{name}” needs {n} numeric argument(s).</source>
        <translation>«{name}» necesita {n} argumento(s) numérico(s).</translation>
    </message>
    <message>
        <source>“{name}” says which rows train and which are held out.</source>
        <translation>«{name}» indica qué filas entrenan y cuáles se reservan.</translation>
    </message>
    <message>
        <source>“{name}” sees samples at unit length, and this network does not.</source>
        <translation>«{name}» ve las muestras con longitud 1, y esta red no.</translation>
    </message>
    <message>
        <source>“{name}” separates {n} series.</source>
        <translation>«{name}» separa {n} series.</translation>
    </message>
    <message>
        <source>“{name}” takes samples of one to three inputs.</source>
        <translation>«{name}» recibe muestras de una a tres entradas.</translation>
    </message>
    <message>
        <source>“{name}” takes the record that train returns.</source>
        <translation>«{name}» recibe el registro que devuelve train.</translation>
    </message>
    <message>
        <source>“{name}” was not closed properly. Recover its unsaved work from {when}?</source>
        <translation>«{name}» no se cerró correctamente. ¿Quieres recuperar el trabajo sin guardar ({when})?</translation>
    </message>
    <message>
        <source>“{name}” was not opened. {reason}</source>
        <translation>No se ha abierto «{name}». {reason}</translation>
    </message>
    <message>
        <source>“{name}” was not written. {reason}</source>
        <translation>No se ha escrito «{name}». {reason}</translation>
    </message>
    <message>
        <source>“{name}” was replaced. Rows: {rows} (before: {old_rows}). Steps applied: {n} of {total}.</source>
        <translation>Se ha sustituido «{name}». Filas: {rows} (antes: {old_rows}). Pasos aplicados: {n} de {total}.</translation>
    </message>
    <message>
        <source>“{name}”, AUC {auc}. This threshold finds {found} % of it and takes in {wrong} % of the rest.</source>
        <translation>«{name}», AUC {auc}. Este umbral detecta el {found}&#xa0;% de la clase y deja pasar el {wrong}&#xa0;% del resto.</translation>
    </message>
    <message>
        <source>“{setting}” has no effect on this network.</source>
        <translation>«{setting}» no tiene efecto en esta red.</translation>
    </message>
    <message>
        <source>“{setting}” is not supported for this network.</source>
        <translation>«{setting}» no se admite en esta red.</translation>
    </message>
    <message>
        <source>“{text}”</source>
        <translation>«{text}»</translation>
    </message>
    <message>
        <source>“{text}” is not a number.</source>
        <translation>«{text}» no es un número.</translation>
    </message>
    <message>
        <source>“{text}” is not expected here.</source>
        <translation>Aquí no se espera «{text}».</translation>
    </message>
    <message>
        <source>“{text}” is not one of these: {choices}.</source>
        <translation>«{text}» no es ninguno de estos: {choices}.</translation>
    </message>
    <message>
        <source>“{text}” is outside the supported subset of Matlab.</source>
        <translation>«{text}» queda fuera del subconjunto de Matlab que se admite.</translation>
    </message>
    <message>
        <source>“{text}” must give one value for each of {names}.</source>
        <translation>«{text}» debe dar un valor para cada uno de estos: {names}.</translation>
    </message>
    <message>
        <source>“{text}” needs a step: write first:step:last.</source>
        <translation>A «{text}» le falta el paso: escribe inicio:paso:fin.</translation>
    </message>
    <message>
        <source>“{value}” in row {row} of “{name}” is not a clear date. Write it as 2024-12-31.</source>
        <translation>«{value}», en la fila {row} de «{name}», no es una fecha clara. Escríbela como 2024-12-31.</translation>
    </message>
    <message>
        <source>“{value}” in row {row} of “{name}” is not a number.</source>
        <translation>«{value}», en la fila {row} de «{name}», no es un número.</translation>
    </message>
    <message>
        <source>… The text is too long to edit here, but all of it is read.</source>
        <translation>… El texto es demasiado largo para editarlo aquí, pero se lee entero.</translation>
    </message>
    <message>
        <source>≈ {value} (estimate from {n} rows)</source>
        <translation>≈ {value} (estimación con {n} filas)</translation>
    </message>
    <message>
        <source>● Core: {core} · ○ Border: {border} · × Noise: {noise}</source>
        <translation>● Centrales: {core} · ○ Frontera: {border} · × Ruido: {noise}</translation>
    </message>
    <message>
        <source>● In a cluster: {core} · × Noise: {noise}</source>
        <translation>● En un grupo: {core} · × Ruido: {noise}</translation>
    </message>
</context>
</TS>
